import { setTimeout as sleep } from "node:timers/promises";
import type { Account } from "../../../config/account.ts";
import { hasCode, ToolError } from "../../../support/errors.ts";
import type { Logger } from "../../../support/logger.ts";
import { Turns } from "../../../support/turns.ts";
import { tlsOptions } from "../trust.ts";
import { Connection } from "./connection.ts";
import { timed } from "./timing.ts";

/** An agent that retries a refused password could get the account locked, so the refusal is repeated for a while. */
const REFUSED_LOGIN_MS = 10_000;
const LOGOUT_MS = 500;
/** A call takes the connection several times, and decodes in between. A pause shorter than this is not its end. */
const CALM_MS = 100;
/** How long a cancelled read may go on. Most end within this, and the connection is then kept. */
const CANCELLED_READ_MS = 250;

/** Commands that belong together. It must not call the session again, since it would wait for itself. */
export type Work<T> = (connection: Connection) => Promise<T>;

/** The account's one IMAP connection: made on first use, kept, made again after a drop, and used by one at a time. */
export class Session {
  readonly #turns = new Turns();
  readonly #quit = new AbortController();
  /** Aborts when the client has gone, and may end the process at any moment. */
  readonly quitting: AbortSignal = this.#quit.signal;
  #busy = 0;
  #busyUntil = 0;
  #connection?: Connection;
  #refusedLogin?: { error: ToolError; until: number };

  constructor(readonly account: Account, private readonly logger: Logger) {}

  /** Runs work that can safely run twice, as it will if the kept connection turns out to have dropped. */
  read<T>(work: Work<T>, signal?: AbortSignal): Promise<T> {
    return this.#forCall(() => this.#onLiveConnection(work, signal));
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
      const connection = await this.#onLiveConnection(async (kept) => {
        await kept.done(kept.client.noop().then(() => kept.client.usable));
        return kept;
      }, signal);
      try {
        return await timed(connection, this.account, work);
      } catch (error) {
        if (!hasCode(error, "network_error", "timeout")) throw error;
        const fix = "The change may have been made. Check with read_mailbox before you try again.";
        throw new ToolError({ ...error.details, fix, retryable: false });
      }
    });
  }

  /** Tells the work that is left to wait for nothing that it can do without. */
  hurry(): void {
    this.#quit.abort();
  }

  /** Logs out. A later call connects again. */
  async close(): Promise<void> {
    this.hurry();
    const client = this.#connection?.client;
    if (!client) return;
    const timer = setTimeout(() => client.close(), LOGOUT_MS);
    await client.logout().catch(() => {});
    clearTimeout(timer);
    client.close();
  }

  async #forCall<T>(work: () => Promise<T>): Promise<T> {
    this.#busy++;
    try {
      return await this.#turns.take("", work);
    } finally {
      this.#busy--;
      this.#busyUntil = performance.now();
    }
  }

  async #onLiveConnection<T>(work: Work<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    let timer: ReturnType<typeof setTimeout> | undefined;
    // Closing the connection is the only way to end a command, and a slow one would hold up every other call.
    const cutOff = (): void => void (timer = setTimeout(() => this.#connection?.client.close(), CANCELLED_READ_MS));
    signal?.addEventListener("abort", cutOff);
    try {
      if (this.#connection?.client.usable) {
        try {
          return await timed(this.#connection, this.account, work);
        } catch (error) {
          if (!hasCode(error, "network_error") || signal?.aborted) throw error;
        }
      }
      return await timed(await this.#connect(), this.account, work);
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cutOff);
    }
  }

  async #connect(): Promise<Connection> {
    if (this.#refusedLogin && Date.now() < this.#refusedLogin.until) throw this.#refusedLogin.error;
    this.#connection?.client.close();
    const connection = this.#connection = new Connection(this.account, await tlsOptions(this.account));
    try {
      await timed(connection, this.account, ({ client }) => connection.done(client.connect().then(() => true)));
    } catch (error) {
      connection.client.close();
      if (hasCode(error, "unauthorized")) this.#refusedLogin = { error, until: Date.now() + REFUSED_LOGIN_MS };
      throw error;
    }
    this.logger.debug("imap connected", { host: this.account.imap.host });
    return connection;
  }
}
