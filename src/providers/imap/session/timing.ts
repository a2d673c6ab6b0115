import type { Account } from "../../../config/account.ts";
import type { Connection } from "./connection.ts";
import { failureOf } from "./failures.ts";

/** A large mail on a slow line earns its command more time: a second for every 30 kB. */
const BYTES_PER_EXTRA_MS = 30;
/** Less than this is no progress, so that a server cannot hold a call by trickling bytes. */
const LEAST_EXTRA_MS = 500;

/** Runs work, giving each of its commands the account's time. Closing the connection is the only way to end one. */
export async function timed<T>(
  connection: Connection,
  account: Account,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  const { client } = connection;
  const bytesMoved = (): number => client.stats().sent + client.stats().received;
  let isLate = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const allow = (ms: number): void => {
    const before = bytesMoved();
    clearTimeout(timer);
    timer = setTimeout(() => {
      const extraMs = (bytesMoved() - before) / BYTES_PER_EXTRA_MS;
      isLate = extraMs < LEAST_EXTRA_MS;
      if (isLate) client.close();
      else allow(extraMs);
    }, ms);
  };
  const restart = (): void => allow(account.timeoutMs);
  restart();
  client.on("response", restart);
  try {
    return await work(connection);
  } catch (error) {
    throw isLate ? failureOf(Object.assign(new Error(), { code: "ETIMEDOUT" }), account) : error;
  } finally {
    clearTimeout(timer);
    client.off("response", restart);
  }
}
