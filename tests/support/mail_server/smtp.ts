// deno-lint-ignore-file no-explicit-any
import { once } from "node:events";
import type { Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { domainToASCII } from "node:url";
import { SMTPServer } from "smtp-server";
import { ACCOUNT, PASSWORD } from "./setup.ts";

/** A mail that SMTP accepted: its envelope, and its text as it arrived. */
export interface Accepted {
  from: string;
  to: string[];
  raw: string;
}

export interface SmtpHooks {
  /** The reply, such as "550 No such user", to each recipient that is refused. */
  refusals: Map<string, string>;
  accept(mail: Accepted): Promise<void>;
}

/** smtp-server decodes an `xn--` domain, and tests want it as it was sent. */
function asSent({ address }: { address: string }) {
  return address.replace(/[^@]*$/, domainToASCII);
}

function smtpError(reply: string) {
  return Object.assign(new Error(reply.slice(4)), { responseCode: Number(reply.slice(0, 3)) });
}

/** An SMTP server that delivers nowhere. `options` are smtp-server's own. */
export async function startSmtp({ refusals, accept }: SmtpHooks, options: object) {
  const smtp = new SMTPServer({
    name: "mail.example.test",
    disableReverseLookup: true,
    ...options,
    onAuth({ username, password }: any, _session: any, done: any) {
      if (username === ACCOUNT && password === PASSWORD) done(null, { user: username });
      else done(smtpError("535 Authentication failed"));
    },
    onRcptTo(recipient: any, _session: any, done: any) {
      const reply = refusals.get(asSent(recipient));
      done(reply ? smtpError(reply) : undefined);
    },
    async onData(stream: any, { envelope }: any, done: any) {
      const raw = await buffer(stream).catch(() => undefined);
      if (!raw) return;
      if (stream.sizeExceeded) return done(smtpError("552 Message too large"));
      await accept({ from: asSent(envelope.mailFrom), to: envelope.rcptTo.map(asSent), raw: raw.toString() });
      done();
    },
  });
  // Tests drop connections on purpose.
  smtp.on("error", () => {});
  const sockets = new Set<Socket>();
  smtp.server.on("connection", (socket: Socket) => {
    sockets.add(socket.setNoDelay(true).on("close", () => sockets.delete(socket)));
  });
  smtp.listen(0, "127.0.0.1");
  await once(smtp.server, "listening");
  return {
    port: (smtp.server.address() as { port: number }).port,
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => smtp.server.close(resolve));
    },
  };
}
