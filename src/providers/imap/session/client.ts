import type { ImapFlowError } from "imapflow";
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

/** Methods that imapflow does not declare. Its version is pinned, and the tests of limits fail if they change. */
const inner = ImapFlow.prototype as unknown as {
  exec(command: string, ...rest: unknown[]): Promise<unknown>;
  serverBye(reply: Reply): Promise<void>;
  closeConnection(): void;
};

/** imapflow on one socket, made to stop when the server asks it to, and to tell what it knows of a failure. */
export class Client extends ImapFlow {
  /** Why a command last failed, which imapflow tells only its logger. */
  lastFailure?: ImapFlowError;
  /** The reply by which the server has asked for a pause. Until it is cleared, each command gets it without being sent. */
  pause?: ImapFlowError;
  /** When the server last finished a command, by both clocks, and how much had been sent by then. */
  lastAnswer: { wallMs: number; monotonicMs: number; sent: number } = { wallMs: 0, monotonicMs: 0, sent: 0 };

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
    // An error event that nobody hears ends the process. Any command in progress fails by itself.
    this.on("error", (err) => note({ err }));
    const closeSoon = (): void => void setTimeout(() => inner.closeConnection.call(this), LAST_WORDS_MS);
    Object.assign(this, { _socketEnd: closeSoon, _socketClose: closeSoon });
    this.on("response", () => {
      this.lastAnswer = { wallMs: Date.now(), monotonicMs: performance.now(), sent: this.stats().sent };
    });
  }

  /** How long ago the last answer came. The monotonic clock may stand still during sleep, and the other may be set back. */
  get idleMs(): number {
    const { wallMs, monotonicMs } = this.lastAnswer;
    return Math.max(Math.abs(Date.now() - wallMs), performance.now() - monotonicMs);
  }

  /** Every command passes here, also those with which imapflow itself follows up a refusal. */
  exec(command: string, ...rest: unknown[]): Promise<unknown> {
    const answer = this.pause
      ? Promise.reject(Object.assign(new Error(), this.pause))
      : inner.exec.call(this, command, ...rest);
    answer.catch((error: ImapFlowError) => {
      // One folder that is too busy to be counted must not keep the others from being listed.
      if (isAnswer(error) && asksToWait(error, command === "STATUS" ? "limit" : "any")) this.pause ??= error;
    });
    return answer;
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
