// Stands between Postern and the IMAP server, inside TLS, to count what passes and to make the server misbehave.
import { once } from "node:events";
import type { AddressInfo, Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import tls from "node:tls";
import type { MailServer } from "../support/mail_server.ts";

/** `drop` cuts the connection before the server has the command, and `drop after` before its answer gets back. */
type Fault = "drop" | "drop after" | "hang" | { reply: string } | { rewrite: (command: string) => string };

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
  const rules: { pattern: RegExp; fault: Fault; times: number }[] = [
    { pattern: /^\S+ COMPRESS /, fault: { reply: "NO The tap reads only plain commands" }, times: Infinity },
  ];
  const seen = {
    commands: [] as string[],
    bytes: 0,
    connections: 0,
    edit: (reply: string) => reply,
    bytesPerMs: Infinity,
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
      for (const piece of reply.match(/[^]{1,16384}/g)!) {
        line = line.then(async () => {
          await sleep(piece.length / seen.bytesPerMs);
          client.write(piece, "latin1");
        });
      }
    };
    server.on("data", (reply: string) => {
      seen.bytes += reply.length;
      if (isDoomed) client.destroy();
      else if (seen.bytesPerMs === Infinity) client.write(seen.edit(reply), "latin1");
      else trickle(reply);
    });
    client.on("data", (chunk: string) => {
      pending += chunk;
      for (let length; (length = commandLength(pending)) > 0; pending = pending.slice(length)) {
        const command = pending.slice(0, length);
        seen.commands.push(command.replace(/^\S+ /, "").trimEnd());
        const rule = rules.findLast(({ pattern, times }) => times > 0 && pattern.test(command));
        if (rule) rule.times--;
        const fault = rule?.fault ?? { rewrite: String };
        isDoomed = fault === "drop after";
        if (fault === "drop") client.destroy();
        else if (fault === "drop after") server.write(command, "latin1");
        else if (fault === "hang") continue;
        else if ("reply" in fault) client.write(`${command.split(" ")[0]} ${fault.reply}\r\n`);
        else server.write(fault.rewrite(command), "latin1");
      }
    });
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");

  const dropAll = () => sockets.forEach((socket) => socket.destroy());
  return Object.assign(seen, {
    url: `imaps://localhost:${(listener.address() as AddressInfo).port}`,
    on: (pattern: RegExp, fault: Fault, times = Infinity) => void rules.push({ pattern, fault, times }),
    sent: (pattern: RegExp) => seen.commands.filter((command) => pattern.test(command)),
    dropAll,
    async [Symbol.asyncDispose]() {
      dropAll();
      await new Promise((resolve) => listener.close(resolve));
    },
  });
}
