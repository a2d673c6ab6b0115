import type { ImapFlowError } from "imapflow";
import type { Socket } from "node:net";
import type { ConnectionOptions } from "node:tls";
import type { Account } from "../../../config/account.ts";
import { VERSION } from "../../../support/version.ts";
import { asksToWait, codeOf, isAnswer, type Reply } from "./failures.ts";
import { ImapFlow } from "./library.ts";

/** The largest part that is taken from the server. No big provider accepts a mail of this size. */
export const MAX_PART_BYTES = 64 * 1024 * 1024;
/** A connection that has been silent this long is closed. Longer than the longest `POSTERN_TIMEOUT_MS`. */
const UNUSED_MS = 15 * 60 * 1000;
/** imapflow gives up on a command as soon as the socket ends, before it has parsed the reply that came just before. */
const LAST_WORDS_MS = 25;
const NAMES_NO_FOLDER = ["SEARCH", "FETCH", "NOOP", "IDLE", "LOGOUT"];

/** Methods that imapflow does not declare. Its version is pinned, and the tests of limits fail if they change. */
const inner = ImapFlow.prototype as unknown as {
  exec(command: string, ...rest: unknown[]): Promise<unknown>;
  run(command: string, ...rest: unknown[]): Promise<unknown>;
  write(line: string): void;
  serverBye(reply: Reply): Promise<void>;
  closeConnection(): void;
};

/** Fields that it does not declare either. */
interface Hidden {
  socket?: Socket;
  folders: Map<string, object>;
  options: { auth: { user: string; pass?: string } };
}

/** An argument of a command. */
interface Word {
  type: "ATOM";
  value: string;
  sensitive?: boolean;
}

/** A command that is sent without a wait for its result. */
export interface Ahead {
  line: string;
  /** Set once the server has answered it with OK. */
  isDone?: boolean;
}

/** imapflow on one socket, made to stop when the server asks it to, and to tell what it knows of a failure. */
export class Client extends ImapFlow {
  /** Why a command last failed, which imapflow tells only its logger. */
  lastFailure?: ImapFlowError;
  /** The reply by which the server has asked for a pause. Until it is cleared, each command gets it without being sent. */
  pause?: ImapFlowError;
  /** When the server last finished a command, by both clocks, and how much had been sent by then. */
  lastAnswer: { wallMs: number; monotonicMs: number; sent: number } = { wallMs: 0, monotonicMs: 0, sent: 0 };
  /** Commands that go out just before the next one, without a wait. Their data comes to that one. */
  ahead: Ahead[] = [];
  /** Those that await their result, by tag. */
  readonly #sentAhead = new Map<string, Ahead>();
  #aheadCount = 0;
  #lastResult?: string;
  readonly #postponed = new Set<string>();
  /** Called whenever a wait for the server begins. */
  onWait?: () => void;

  constructor({ imap, login, credential, timeoutMs }: Account, tls: ConnectionOptions) {
    // Nothing is written anywhere.
    const note = ({ err }: { err?: ImapFlowError }): void => {
      this.lastFailure = err ?? this.lastFailure;
    };
    const logger = { debug() {}, info() {}, warn: note, error: note, isLevelEnabled: () => false };
    super({
      host: imap.host,
      port: imap.port,
      secure: imap.tls === "implicit",
      doSTARTTLS: imap.tls === "starttls",
      tls,
      auth: { user: login, pass: credential?.().password, accessToken: credential?.().accessToken },
      clientInfo: { name: "Postern", version: VERSION, vendor: false, "support-url": false },
      logger,
      disableAutoIdle: true,
      // Postern needs none of the extensions that this would enable, and some servers search wrongly with them on.
      disableAutoEnable: true,
      disableIMAP4rev2: true,
      connectionTimeout: timeoutMs,
      greetingTimeout: timeoutMs,
      socketTimeout: UNUSED_MS,
      maxLiteralSize: MAX_PART_BYTES,
    });
    // imapflow lists a folder that it has not heard of before it opens it, for details that Postern does not use.
    (this as unknown as Hidden).folders.set("INBOX", { path: "INBOX" });
    // An error event that nobody hears ends the process. Any command in progress fails by itself.
    this.on("error", (err) => note({ err }));
    const closeSoon = (): void => void setTimeout(() => inner.closeConnection.call(this), LAST_WORDS_MS);
    Object.assign(this, { _socketEnd: closeSoon, _socketClose: closeSoon });
    this.on("response", ({ response }) => {
      this.#lastResult = response;
      this.lastAnswer = { wallMs: Date.now(), monotonicMs: performance.now(), sent: this.stats().sent };
    });
  }

  /** How long ago the last answer came. The monotonic clock may stand still during sleep, and the other may be set back. */
  get idleMs(): number {
    const { wallMs, monotonicMs } = this.lastAnswer;
    return Math.max(Math.abs(Date.now() - wallMs), performance.now() - monotonicMs);
  }

  /** No capability says that a server copes with several commands at once. Those that are made for syncing apps do. */
  get takesCommandsAhead(): boolean {
    return this.capabilities.has("CONDSTORE");
  }

  override connect(): Promise<void> {
    const connected = super.connect();
    const { socket } = this as unknown as Hidden;
    // Otherwise a command that follows another would be held back until the first is acknowledged.
    socket?.setNoDelay(true).once("connect", () => this.onWait?.());
    return connected;
  }

  /**
   * Leaves out waits that a first read can do without. imapflow introduces itself before the login and after it, and
   * a server that insists wants the second. The namespaces matter only beyond the inbox.
   */
  async run(command: string, ...rest: unknown[]): Promise<unknown> {
    if (command === "ID" && !this.authenticated) return false;
    const isPostponed = (command === "ID" || command === "NAMESPACE") && !this.usable && this.takesCommandsAhead;
    if (isPostponed) {
      this.#postponed.add(command);
      return false;
    }
    if (!this.usable) return await inner.run.call(this, command, ...rest);
    if (this.#postponed.delete("ID")) this.ahead.unshift({ line: `ID ("name" "Postern" "version" "${VERSION}")` });
    const needsNoNames = NAMES_NO_FOLDER.includes(command) || (command === "SELECT" && rest[0] === "INBOX");
    if (!needsNoNames && this.#postponed.has("NAMESPACE")) {
      await inner.run.call(this, "NAMESPACE");
      // A refusal is not thrown, and may pass.
      if (this.namespaces) this.#postponed.delete("NAMESPACE");
    }
    return await inner.run.call(this, command, ...rest);
  }

  /** Every command passes here, also those with which imapflow itself follows up a refusal. */
  exec(command: string, ...rest: unknown[]): Promise<unknown> {
    const answer = this.pause ? Promise.reject(Object.assign(new Error(), this.pause)) : this.#send(command, rest);
    this.ahead = [];
    answer.catch((error: ImapFlowError) => {
      // One folder that is too busy to be counted must not keep the others from being listed.
      if (isAnswer(error) && asksToWait(error, command === "STATUS" ? "limit" : "any")) this.pause ??= error;
    });
    return answer;
  }

  #send(command: string, [attributes, options]: unknown[]): Promise<unknown> {
    for (const one of this.ahead) {
      // imapflow's own tags are hexadecimal.
      const tag = `Z${++this.#aheadCount}`;
      this.#sentAhead.set(tag, one);
      inner.write.call(this, `${tag} ${one.line}`);
    }
    this.onWait?.();
    const send = (words: unknown): Promise<unknown> => inner.exec.call(this, command, words, options);
    const shorter = command === "AUTHENTICATE" && this.#withPassword(attributes as Word[]);
    // BAD means that the server did not understand, and so has not tried the password.
    return shorter
      ? send(shorter).catch((error) => error.responseStatus === "BAD" ? send(attributes) : Promise.reject(error))
      : send(attributes);
  }

  /** imapflow calls this for a result whose tag is not its own, right after it has announced that result. */
  countUnknownTag(tag: string): void {
    const sent = this.#sentAhead.get(tag);
    if (sent) sent.isDone = this.#lastResult?.toUpperCase() === "OK";
    this.#sentAhead.delete(tag);
  }

  /** AUTHENTICATE PLAIN with the password on the same line (RFC 4959). imapflow waits to be asked for it. */
  #withPassword([method]: Word[]): Word[] | undefined {
    if (method?.value !== "PLAIN" || !this.capabilities.has("SASL-IR")) return undefined;
    const { user, pass } = (this as unknown as Hidden).options.auth;
    return [method, {
      type: "ATOM",
      value: new TextEncoder().encode(`\0${user}\0${pass}`).toBase64(),
      sensitive: true,
    }];
  }

  /** imapflow keeps the words of a BYE, and drops its code. */
  async serverBye(reply: Reply): Promise<void> {
    await inner.serverBye.call(this, reply);
    const bye = Object.assign(new Error(), { reason: this.byeReason, serverResponseCode: codeOf(reply) });
    if (asksToWait(bye, "any")) this.pause ??= bye;
  }

  /** imapflow would sit out Microsoft's throttling, for up to five minutes in which no other call gets through. */
  throttleWait(): Promise<boolean> {
    return Promise.resolve(false);
  }
}
