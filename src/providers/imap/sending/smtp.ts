import type { Buffer } from "node:buffer";
import { connect } from "node:net";
import { Readable } from "node:stream";
import type { SendingAccount } from "../../../config/account.ts";
import { invalid } from "../../../support/errors.ts";
import { tlsOptions } from "../trust.ts";
import { refusalOf, type Refused, sendErrorOf, type SmtpError } from "./smtp_failures.ts";
import { loginOf } from "./smtp_login.ts";
import SMTPConnection from "nodemailer/lib/smtp-connection";

const CHUNK_BYTES = 64 * 1024;

/** Whom a mail is from and for, as SMTP is told. */
export interface Envelope {
  from: string;
  to: string[];
}

/** One connection to the SMTP server, for one mail at most. It throws only `SendError`s. */
export class Submission {
  /** The largest mail that the server says it takes, in bytes. */
  maxSize: number | undefined;
  #takesUtf8 = false;
  /** A server takes a mail only at its last line, so until that is written nothing can have been sent. */
  #bodyEnded = false;
  #isClosed = false;
  #connection?: SMTPConnection;

  constructor(private readonly account: SendingAccount) {}

  /** Connects over TLS and logs in. */
  logIn(): Promise<void> {
    return this.#explained(async () => {
      const { smtp: { host, port, tls }, timeoutMs } = this.account;
      const connection = this.#connection = new SMTPConnection({
        host,
        port,
        tls: await tlsOptions(this.account),
        secure: tls === "implicit",
        requireTLS: true,
        // nodemailer would resolve the name itself, which a grant for one host and port does not allow.
        connection: connect({ host, port }),
        // The default is this machine's name, which needs a grant and ends up in every mail's headers.
        name: "[127.0.0.1]",
        connectionTimeout: timeoutMs,
        greetingTimeout: timeoutMs,
        socketTimeout: timeoutMs,
      });
      await this.#step((done) => connection.connect(done));
      const extensions = connection.lastServerResponse || "";
      this.maxSize = Number(/^250[ -]SIZE (\d+)/im.exec(extensions)?.[1]) || undefined;
      this.#takesUtf8 = /^250[ -]SMTPUTF8\b/im.test(extensions);
      await this.#step((done) => connection.login(loginOf(this.account), done));
    });
  }

  /**
   * Hands over a mail, and names those whom the server refused while it took the rest. `beforeLastLine` runs when all
   * else is written. If it throws, the mail is broken off, and the server drops it.
   */
  send(envelope: Envelope, raw: Buffer[], beforeLastLine: () => void): Promise<Refused[]> {
    return this.#explained(async () => {
      const size = raw.reduce((sum, { length }) => sum + length, 0);
      this.#requireSupport(envelope, size);
      const accepted = await this.#step<SMTPConnection.SentMessageInfo>((done) => {
        let isOver = false;
        const end: typeof done = (error, info) => {
          isOver = true;
          done(error, info);
        };
        const pieces = chunksOf(raw, () => {
          // After a refusal of the envelope, nodemailer still reads the body to its end, and sends none of it.
          if (isOver || this.#isClosed) return;
          beforeLastLine();
        });
        // Added first, so that the reason for breaking off is reported, and not nodemailer's wrapping of it.
        const body = Readable.from(pieces, { objectMode: false }).once("error", end);
        body.once("end", () => this.#bodyEnded = true);
        this.#connection!.send({ ...envelope, size }, body, end);
      });
      return (accepted?.rejectedErrors ?? []).map((error) => refusalOf(error, this.account));
    });
  }

  /** Leaves without waiting for the server's goodbye, which changes nothing. */
  [Symbol.dispose](): void {
    this.#isClosed = true;
    if (this.#connection?.authenticated) this.#connection.quit();
    this.#connection?.close();
  }

  #requireSupport({ from, to }: Envelope, size: number): void {
    if (this.maxSize && size > this.maxSize) {
      throw invalid(
        `Encoded, the mail is ${size} bytes, and the SMTP server takes ${this.maxSize}. Nothing was sent.`,
        "Attach fewer or smaller files.",
      );
    }
    // Such a server could drop the accent's bytes and deliver to somebody else.
    const accented = [from, ...to].filter((address) => /\P{ASCII}/u.test(address));
    if (accented.length > 0 && !this.#takesUtf8) {
      throw invalid(
        `The SMTP server takes only ASCII addresses (no SMTPUTF8), so not ${accented.join(", ")}. Nothing was sent.`,
        "Leave that address out, or ask the user for another one.",
      );
    }
  }

  /** Waits for one exchange. nodemailer reports a lost connection as an event, and may never call back. */
  #step<T>(start: (done: (error?: SmtpError | null, result?: T) => void) => void): Promise<T | undefined> {
    return new Promise((resolve, reject) => {
      this.#connection!.on("error", reject).on("end", () => queueMicrotask(() => reject(new Error("It hung up."))));
      start((error, result) => error ? reject(error) : resolve(result));
    });
  }

  async #explained<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw sendErrorOf(error as SmtpError, this.#bodyEnded, this.account);
    }
  }
}

/** In pieces, so that the stream ends only when the socket has taken nearly all of it. */
function* chunksOf(raw: Buffer[], beforeEnd: () => void): Generator<Buffer> {
  for (const piece of raw) {
    for (let start = 0; start < piece.length; start += CHUNK_BYTES) yield piece.subarray(start, start + CHUNK_BYTES);
  }
  beforeEnd();
}
