// Stands between Postern and the IMAP server, inside TLS, to count what passes and to make the server misbehave.
import { once } from "node:events";
import type { AddressInfo, Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import tls from "node:tls";
import type { MailServer } from "../support/mail_server.ts";

/**
 * `drop` cuts the connection before the server has the command, and `drop after` before its answer gets back. `bye`
 * hangs up with these words, after any `reply`. `first` holds the command back until something else has been done.
 */
type Fault =
  | "drop"
  | "drop after"
  | "hang"
  | { reply: string; data?: string }
  | { bye: string; reply?: string }
  | { first: () => Promise<unknown> }
  | { rewrite: (command: string) => string };
type Pattern = Pick<RegExp, "test">;

/** The length of the first command in `text`, with any literals that do not wait for the server, or 0. */
function commandLength(text: string) {
  for (let at = 0;;) {
    const end = text.indexOf("\r\n", at);
    if (end < 0) return 0;
    const literal = /\{(\d+)\+\}$/.exec(text.slice(at, end));
    if (!literal) return end + 2;
    at = end + 2 + Number(literal[1]);
  }
}

export async function startTap({ imapPort, tls: { ca, cert, key } }: MailServer) {
  const sockets = new Set<Socket>();
  const silenced = new Set<Socket>();
  const rules: { pattern: Pattern; fault: Fault; times: number }[] = [
    { pattern: /^\S+ COMPRESS /, fault: { reply: "NO The tap reads only plain commands" }, times: Infinity },
  ];
  const seen = {
    commands: [] as string[],
    bytes: 0,
    connections: 0,
    edit: (reply: string) => reply,
    bytesPerMs: Infinity,
    /** Once `bytes` has passed this, the connection that it happened on says nothing more. */
    stallAt: Infinity,
  };

  const listener = tls.createServer({ cert, key, noDelay: true }, (client) => {
    seen.connections++;
    const server = tls.connect({ host: "localhost", port: imapPort, ca }).setNoDelay(true);
    let pending = "";
    let isDoomed = false;
    for (const [one, other] of [[client, server], [server, client]] as const) {
      sockets.add(one.setEncoding("latin1").on("error", () => {}).on("close", () => other.destroy()));
    }
    let line = Promise.resolve();
    const trickle = (reply: string) => {
      for (const piece of reply.match(/[^]{1,4096}/g)!) {
        line = line.then(async () => {
          await sleep(piece.length / seen.bytesPerMs);
          client.write(piece, "latin1");
        });
      }
    };
    server.on("data", (reply: string) => {
      seen.bytes += reply.length;
      if (seen.bytes > seen.stallAt) {
        silenced.add(client);
        seen.stallAt = Infinity;
      }
      if (silenced.has(client)) return;
      if (isDoomed) client.destroy();
      else if (seen.bytesPerMs === Infinity) client.write(seen.edit(reply), "latin1");
      else trickle(reply);
    });
    client.on("data", (chunk: string) => {
      pending += chunk;
      for (let length; (length = commandLength(pending)) > 0; pending = pending.slice(length)) {
        const command = pending.slice(0, length);
        seen.commands.push(command.replace(/^\S+ /, "").trimEnd());
        if (silenced.has(client)) continue;
        const rule = rules.findLast(({ pattern, times }) => times > 0 && pattern.test(command));
        if (rule) rule.times--;
        const fault = rule?.fault ?? { rewrite: String };
        const tagged = (reply: string) => `${command.split(" ")[0]} ${reply}\r\n`;
        isDoomed = fault === "drop after";
        if (fault === "drop") client.destroy();
        else if (fault === "drop after") server.write(command, "latin1");
        else if (fault === "hang") continue;
        else if ("bye" in fault) client.end(`${fault.reply ? tagged(fault.reply) : ""}* BYE ${fault.bye}\r\n`);
        else if ("reply" in fault) client.write((fault.data ? `${fault.data}\r\n` : "") + tagged(fault.reply));
        else if ("first" in fault) fault.first().then(() => server.write(command, "latin1"));
        else server.write(fault.rewrite(command), "latin1");
      }
    });
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");

  const dropAll = () => sockets.forEach((socket) => socket.destroy());
  return Object.assign(seen, {
    url: `imaps://localhost:${(listener.address() as AddressInfo).port}`,
    on: (pattern: Pattern, fault: Fault, times = Infinity) => void rules.push({ pattern, fault, times }),
    sent: (pattern: RegExp) => seen.commands.filter((command) => pattern.test(command)),
    dropAll,
    /** The connections so far stay open and carry nothing more, as after a laptop's sleep. */
    silenceAll: () => sockets.forEach((socket) => silenced.add(socket)),
    async [Symbol.asyncDispose]() {
      dropAll();
      await new Promise((resolve) => listener.close(resolve));
    },
  });
}
