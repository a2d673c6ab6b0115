import { setTimeout as sleep } from "node:timers/promises";
import type { Account } from "../../../config/account.ts";
import { hasCode, ToolError } from "../../../support/errors.ts";
import type { Logger } from "../../../support/logger.ts";
import { Turns } from "../../../support/turns.ts";
import { loginIdOf, withCredential } from "../sign_in/credential.ts";
import { tlsOptions } from "../trust.ts";
import { Connection } from "./connection.ts";
import { DamagedMails } from "./damage.ts";
import { asksToWait, failureOf, HungUp } from "./failures.ts";
import { LostInSleep, SIGN_OF_LIFE_MS, timed } from "./timing.ts";

/** An agent that retries a refused password could get the account locked, so the refusal is repeated for a while. */
const REFUSED_LOGIN_MS = 10_000;
const LOGOUT_MS = 500;
/** A call takes the connection several times, and decodes in between. A pause shorter than this is not its end. */
const CALM_MS = 100;
/** How long a cancelled read may go on. Most end within this, and the connection is then kept. */
const CANCELLED_READ_MS = 250;
/** A connection dies without a word when the machine sleeps or changes networks, so one this idle is tested first. */
const IDLE_MS = 5000;

/** Commands that belong together. It must not call the session again, since it would wait for itself. */
export type Work<T> = (connection: Connection) => Promise<T>;

/** The account's one IMAP connection: made on first use, kept, made again after a drop, and used by one at a time. */
export class Session {
  readonly #turns = new Turns();
  readonly #quit = new AbortController();
  /** Aborts when the client has gone, and may end the process at any moment. */
  readonly quitting: AbortSignal = this.#quit.signal;
  readonly damaged: DamagedMails = new DamagedMails();
  /** Called whenever a connection begins to wait for the server. */
  onWait?: () => void;
  /** The limit on the account that a call has met, by the call's signal. */
  readonly #limits = new WeakMap<AbortSignal, { error: ToolError; until: number }>();
  #busy = 0;
  #busyUntil = 0;
  #connection?: Connection;
  #refusedLogin?: { error: ToolError; until: number };
  /** The stored login that the connection, or the refusal, came from. */
  #loginId?: string;

  constructor(readonly account: Account, private readonly logger: Logger) {}

  /** Runs work that can safely run twice, as it will if the kept connection turns out to have dropped. */
  read<T>(work: Work<T>, signal?: AbortSignal): Promise<T> {
    return this.#forCall(() => this.#onLiveConnection(work, signal), signal);
  }

  /** Reads for no call in particular, once no call has used the connection for a moment. It ends with the session. */
  async readWhenCalm<T>(work: Work<T>): Promise<T> {
    do await sleep(this.#busy > 0 ? CALM_MS : Math.max(0, this.#busyUntil + CALM_MS - performance.now()), undefined, {
      signal: this.quitting,
    }); while (this.#busy > 0 || performance.now() < this.#busyUntil + CALM_MS);
    return await this.#turns.take("", () => this.#onLiveConnection(work, this.quitting));
  }

  /** Runs work that changes something, once. If the connection is lost meanwhile, the change may have been made. */
  write<T>(work: Work<T>, signal?: AbortSignal): Promise<T> {
    return this.#forCall(async () => {
      const connection = await this.#onLiveConnection((live) => Promise.resolve(live), signal, "test first");
      try {
        return await timed(connection, this.account, work);
      } catch (error) {
        if (!(error instanceof HungUp) && !hasCode(error, "network_error", "timeout")) throw error;
        const fix = "The change may have been made. Check with read_mailbox before you try again.";
        throw new ToolError({ ...error.details, fix, retryable: false });
      }
    }, signal);
  }

  /** The limit that the server has told a call of, while it lasts. The call sends nothing until then. */
  limitOn(signal?: AbortSignal): ToolError | undefined {
    const limit = signal && this.#limits.get(signal);
    return limit && Date.now() < limit.until ? limit.error : undefined;
  }

  /** Tells the work that is left to wait for nothing that it can do without. */
  hurry(): void {
    this.#quit.abort();
  }

  /** Logs out. A later call connects again. */
  async close(): Promise<void> {
    this.hurry();
    const connection = this.#connection;
    if (!connection) return;
    const timer = setTimeout(() => connection.close(), LOGOUT_MS);
    await connection.client.logout().catch(() => {});
    clearTimeout(timer);
    connection.close();
  }

  async #forCall<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const limit = this.limitOn(signal);
    if (limit) throw limit;
    this.#busy++;
    try {
      return await this.#turns.take("", work);
    } catch (error) {
      if (signal && hasCode(error, "rate_limited")) {
        this.#limits.set(signal, { error, until: Date.now() + error.details.retryAfterSeconds! * 1000 });
      }
      throw error;
    } finally {
      this.#busy--;
      this.#busyUntil = performance.now();
    }
  }

  async #onLiveConnection<T>(work: Work<T>, signal?: AbortSignal, test?: "test first"): Promise<T> {
    signal?.throwIfAborted();
    let timer: ReturnType<typeof setTimeout> | undefined;
    // Closing the connection is the only way to end a command, and a slow one would hold up every other call.
    const cutOff = (): void => void (timer = setTimeout(() => this.#connection?.close(), CANCELLED_READ_MS));
    signal?.addEventListener("abort", cutOff);
    try {
      this.#followLogin();
      const kept = await this.#kept(test !== undefined);
      const [client, received] = [kept?.client, kept?.client.stats().received];
      try {
        return await this.#read(kept ?? await this.#connect(signal), work);
      } catch (error) {
        const isUnheard = hasCode(error, "timeout") && client?.stats().received === received;
        // Work that has connected again by itself has had its second try.
        const wasStale = kept && kept.client === client && (isUnheard || hasCode(error, "network_error"));
        if (!wasStale && !(error instanceof LostInSleep)) throw error;
      }
      return await this.#read(await this.#connect(signal), work);
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cutOff);
    }
  }

  async #read<T>(connection: Connection, work: Work<T>): Promise<T> {
    const result = await timed(connection, this.account, work);
    // imapflow passes over some refusals, such as that of a folder's counts, which would then read as none.
    const { pause } = connection.client;
    if (pause && asksToWait(pause, "limit")) throw failureOf(pause, connection.account);
    return result;
  }

  /** After `logout` the mailbox must close, and after a new `login` an earlier refusal says nothing. */
  #followLogin(): void {
    const loginId = loginIdOf(this.account);
    if (loginId === this.#loginId) return;
    this.#loginId = loginId;
    this.#connection?.close();
    this.#connection = this.#refusedLogin = undefined;
  }

  /** The connection from an earlier turn, unless it has dropped or fails its test. */
  async #kept(mustTest: boolean): Promise<Connection | undefined> {
    const connection = this.#connection;
    if (!connection?.client.usable) return undefined;
    const { client } = connection;
    client.pause = undefined;
    if (mustTest || client.idleMs > IDLE_MS) {
      const limitMs = Math.min(SIGN_OF_LIFE_MS, this.account.timeoutMs);
      await timed(connection, this.account, () => client.noop(), limitMs).catch(() => connection.close());
    }
    if (client.pause) throw failureOf(client.pause, connection.account);
    return client.usable ? connection : undefined;
  }

  async #connect(signal?: AbortSignal): Promise<Connection> {
    if (this.#refusedLogin && Date.now() < this.#refusedLogin.until) throw this.#refusedLogin.error;
    this.#connection?.close();
    const tls = await tlsOptions(this.account);
    try {
      return await withCredential(this.account, "imap", async (ready) => {
        signal?.throwIfAborted();
        const connection = this.#connection = new Connection(ready, tls, this.damaged);
        connection.client.onWait = () => this.onWait?.();
        await timed(connection, this.account, () => connection.connect());
        this.logger.debug("imap connected", { host: this.account.imap.host });
        return connection;
      });
    } catch (error) {
      if (hasCode(error, "unauthorized")) this.#refusedLogin = { error, until: Date.now() + REFUSED_LOGIN_MS };
      throw error;
    }
  }
}
