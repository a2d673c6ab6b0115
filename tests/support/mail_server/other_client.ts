// The person's other mail app: a few IMAP commands over a bare socket, sharing no code with the client under test.
import { Buffer } from "node:buffer";
import { ACCOUNT, PASSWORD } from "./setup.ts";

/** Logs in. Its `command` takes and gives one character a byte, and throws unless the server says OK. */
export async function connectOtherClient(port: number, hostname: string, ca: string, starttls = false) {
  const tcp = await Deno.connect({ hostname: "127.0.0.1", port });
  tcp.setNoDelay(true);
  const secure = () => Deno.startTls(tcp, { hostname, caCerts: [ca] });
  let connection: Deno.Conn = starttls ? tcp : await secure();
  const chunk = Buffer.alloc(65_536);
  let count = 0;
  let last: Promise<unknown> = Promise.resolve();

  async function write(text: string) {
    let rest = Buffer.from(`${text}\r\n`, "latin1");
    while (rest.length > 0) rest = rest.subarray(await connection.write(rest));
  }

  async function readUntil(ending: RegExp) {
    const pieces = [];
    let tail = "\n";
    while (!ending.test(tail)) {
      const size = await connection.read(chunk);
      if (size === null) throw new Error(`The IMAP server hung up after: ${tail}`);
      pieces.push(chunk.toString("latin1", 0, size));
      tail = tail.slice(-1000) + pieces.at(-1);
    }
    return pieces.join("");
  }

  async function exchange(line: string, literal?: string) {
    const tag = `other${++count}`;
    await write(literal === undefined ? `${tag} ${line}` : `${tag} ${line} {${literal.length}}`);
    let reply = await readUntil(new RegExp(`\\n(?:${tag}${literal === undefined ? "" : "|\\+"}) .*\\r\\n`));
    if (literal !== undefined && !reply.includes(`${tag} `)) {
      await write(literal);
      reply = await readUntil(new RegExp(`\\n${tag} .*\\r\\n`));
    }
    if (!reply.includes(`${tag} OK`)) throw new Error(`${line} failed: ${reply.slice(-500)}`);
    return reply;
  }

  await readUntil(/\r\n/);
  if (starttls) {
    await exchange("STARTTLS");
    connection = await secure();
  }
  await exchange(`LOGIN "${ACCOUNT}" "${PASSWORD}"`);
  return {
    /** Runs `work` with the connection to itself. */
    inTurn<T>(work: (command: typeof exchange) => Promise<T>) {
      const turn = last.then(() => work(exchange));
      last = turn.catch(() => {});
      return turn;
    },
    close: () => connection.close(),
  };
}

/** A folder's name as IMAP writes it: quoted, in modified UTF-7. */
export function folderName(name: string) {
  const encode = (run: string) => Buffer.from(run, "utf16le").swap16().toString("base64").replaceAll("=", "");
  return JSON.stringify(
    name.replaceAll("&", "&-").replace(/[^ -~]+/g, (run) => `&${encode(run).replaceAll("/", ",")}-`),
  );
}

export function imapDate(date: Date) {
  const [, day, month, year, time] = date.toUTCString().split(" ");
  return `"${day}-${month}-${year} ${time} +0000"`;
}

/** The mails in the reply to `FETCH (UID FLAGS BODY.PEEK[])`. */
export function fetchedMail(reply: string) {
  const mails = [];
  const start = /^\* \d+ FETCH \((.*)BODY\[\] \{(\d+)\}\r\n/gm;
  for (let match; (match = start.exec(reply));) {
    const [, items = "", size] = match;
    const bytes = Buffer.from(reply.slice(start.lastIndex, start.lastIndex += Number(size)), "latin1");
    const flags = /FLAGS \((.*?)\)/.exec(items)![1]!.split(" ").filter((flag) => flag && flag !== "\\Recent");
    mails.push({ uid: Number(/UID (\d+)/.exec(items)![1]), flags, raw: bytes.toString() });
  }
  return mails;
}
