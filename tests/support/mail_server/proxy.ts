// Stands in front of an honest IMAP server, inside TLS, and answers as a provider is reported to.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import type { AddressInfo, Socket } from "node:net";
import tls from "node:tls";
import type { Setup } from "./setup.ts";

/** The responses to a command, each with its literals. The last is the result, such as "OK Done", without its tag. */
export type Reply = string[];
/** Sends a command, without its tag and line ending, to the real server on the client's own connection. */
export type Ask = (command: string) => Promise<Reply>;
/** Answers a client's command. All text is Latin-1, so that a character is a byte. */
export type Answer = (command: string, ask: Ask) => Promise<Reply>;

/** How the proxy behaves. */
export interface Manner {
  /** Capabilities that are announced once the client has logged in, and those that never are. */
  announces?: string[];
  hides?: string[];
  /** Called for each connection. */
  answerer?(): Answer;
}

/** Calls `take` with each whole command or response. `onWait` is for a literal whose sender waits to be asked for it. */
function splitInto(socket: Socket, take: (text: string) => void, onWait = () => {}) {
  let [pending, lineStart] = ["", 0];
  socket.setEncoding("latin1").on("data", (chunk: string) => {
    pending += chunk;
    for (let end; lineStart < pending.length && (end = pending.indexOf("\r\n", lineStart)) >= 0;) {
      const literal = /\{(\d+)(\+?)\}$/.exec(pending.slice(lineStart, end));
      if (literal) {
        lineStart = end + 2 + Number(literal[1]);
        if (!literal[2]) onWait();
      } else {
        take(pending.slice(0, end));
        [pending, lineStart] = [pending.slice(end + 2), 0];
      }
    }
  });
}

function serve(client: Socket, server: Socket, { announces = [], hides = [], answerer }: Manner) {
  const answer = answerer?.() ?? ((command, ask) => ask(command));
  let isLoggedIn = false;
  let asked: { responses: Reply; done(reply: Reply): void } | undefined;
  /** During IDLE or AUTHENTICATE, both sides' lines pass as they are. */
  let isPassing = false;
  let turn = Promise.resolve();

  function tell(response: string) {
    const edited = response.replace(/^(\* CAPABILITY|\S+ OK \[CAPABILITY) ([^\]]*)/, (_, start, names: string) => {
      const kept = names.split(" ").filter((name) => ![...hides, "COMPRESS=DEFLATE"].includes(name));
      return [start, ...kept, ...isLoggedIn ? announces : []].join(" ");
    });
    client.write(Buffer.from(`${edited}\r\n`, "latin1"));
  }

  const ask: Ask = (command) =>
    new Promise((done) => {
      asked = { responses: [], done };
      server.write(Buffer.from(`proxy ${command}\r\n`, "latin1"));
    });

  splitInto(server, (response) => {
    if (asked && response.startsWith("proxy ")) {
      asked.done([...asked.responses, response.slice("proxy ".length)]);
      [asked, isPassing] = [undefined, false];
    } else if (asked && response.startsWith("+")) {
      isPassing = true;
      [...asked.responses.splice(0), response].forEach(tell);
    } else if (asked && !isPassing) asked.responses.push(response);
    else tell(response);
  });
  splitInto(client, (line) => {
    if (isPassing) return void server.write(Buffer.from(`${line}\r\n`, "latin1"));
    const tag = line.slice(0, line.indexOf(" "));
    // The proxy has already asked for the literal.
    const command = line.slice(tag.length + 1).replace(/^([^\r]*\{\d+)\}\r/, "$1+}\r");
    turn = turn.then(async () => {
      const reply = await answer(command, ask);
      isLoggedIn ||= /^(?:LOGIN|AUTHENTICATE) /.test(command) && isOk(reply);
      reply.with(-1, `${tag} ${reply.at(-1)}`).forEach(tell);
    }).catch((error) => {
      // A call may still be under way when a test stops its servers.
      if (!client.destroyed) throw error;
    });
  }, () => tell("+ Go on"));
}

export function isOk(reply: Reply) {
  return reply.at(-1)!.startsWith("OK");
}

export async function startProxy(port: number, { ca, cert, key }: Setup["tls"], manner: Manner) {
  const sockets = new Set<Socket>();
  const listener = tls.createServer({ cert, key, noDelay: true }, (client) => {
    const server = tls.connect({ host: "localhost", port, ca }).setNoDelay(true);
    sockets.add(client.on("error", () => {}).on("close", () => server.destroy()));
    sockets.add(server.on("error", () => {}).on("close", () => setTimeout(() => client.end())));
    serve(client, server, manner);
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  return {
    port: (listener.address() as AddressInfo).port,
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => listener.close(resolve));
    },
  };
}
