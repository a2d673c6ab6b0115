import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { connect, createServer } from "node:tls";
import type { MailServer } from "../support/mail_server.ts";

type Moment = "greeting" | "MAIL" | "DATA" | "body" | "last line" | "acceptance";

/** When each fault strikes, and what the client gets from then on: a reply, silence, or else a dropped connection. */
export const FAULTS = {
  "down for a restart": { at: "greeting" },
  "drop before DATA": { at: "MAIL" },
  "drop at DATA": { at: "DATA" },
  "drop inside the body": { at: "body" },
  "drop before the last line": { at: "last line" },
  "drop after acceptance": { at: "acceptance" },
  "silence after acceptance": { at: "acceptance", reply: "" },
  "421 after acceptance": { at: "acceptance", reply: "421 4.4.2 Lost the next hop" },
  "451 for the sender": { at: "MAIL", reply: "451 4.3.0 Try later" },
  "550 for the sender": { at: "MAIL", reply: "550 5.7.1 Not allowed" },
  "451 for the body": { at: "last line", reply: "451 4.3.0 Try later" },
  "554 for the body": { at: "last line", reply: "554 5.6.0 Refused" },
} satisfies Record<string, { at: Moment; reply?: string }>;

export type Fault = keyof typeof FAULTS;

/** Stands between Postern and the SMTP server, inside TLS. `next` chooses the fault for each connection. */
export async function startFaultProxy(server: MailServer, next: () => Fault | undefined, onStrike = () => {}) {
  const proxy = createServer({ key: server.tls.key, cert: server.tls.cert }, (client) => {
    const name = next();
    const fault: { at?: Moment; reply?: string } = name ? FAULTS[name] : {};
    client.on("error", () => {}).setNoDelay(true);
    if (fault.at === "greeting") return void (onStrike(), client.destroy());
    const upstream = connect({ host: "localhost", port: server.smtpPort, ca: server.tls.ca }).setNoDelay(true);
    let phase: "commands" | "body" | "ended" | "struck" = "commands";
    let unfinished = "";

    function strike() {
      phase = "struck";
      onStrike();
      upstream.destroy();
      if (fault.reply === undefined) client.destroy();
      else if (fault.reply) client.write(`${fault.reply}\r\n`);
    }

    function momentOf(line: string) {
      if (phase !== "body") return line.slice(0, 4);
      return line === "." ? "last line" : "body";
    }

    client.on("data", (chunk) => {
      const lines = (unfinished + chunk.toString("latin1")).split("\r\n");
      unfinished = lines.pop()!;
      let passed = "";
      for (const line of lines) {
        if (phase === "struck" || momentOf(line) === fault.at) strike();
        else passed += `${line}\r\n`;
        if (phase === "body" && line === ".") phase = "ended";
      }
      if (phase !== "struck") upstream.write(passed, "latin1");
    });
    upstream.on("data", (chunk) => {
      if (phase === "ended" && fault.at === "acceptance") return strike();
      if (/^354/m.test(chunk.toString())) phase = "body";
      client.write(chunk);
    });
    upstream.on("error", () => {}).on("close", () => phase === "struck" || client.end());
    client.on("close", () => upstream.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    env: { POSTERN_SMTP_URL: `smtps://localhost:${(proxy.address() as AddressInfo).port}` },
    [Symbol.asyncDispose]: () => new Promise<void>((resolve) => proxy.close(() => resolve())),
  };
}
