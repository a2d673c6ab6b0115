// One mail that the server cannot read fails any command that touches it, and makes Dovecot hang up.
import { hasCode, type ToolError } from "../../../support/errors.ts";
import { RecentMap } from "../../../support/recent_map.ts";
import { CommandRefused, HungUp } from "./failures.ts";
import type { Place } from "./folders.ts";

/** A piece that works costs a command, and one that fails may cost a login. So a failed one is cut in many. */
const PIECES = 20;
/** One try gives up after this many. What it has learnt is kept, so the next gets further. */
const MAX_FAILURES = 40;
const MAX_KNOWN = 5000;
/** A damaged mail is tried again after this long, in case it has been repaired. */
const RETRY_MS = 3600_000;

/** What is read of a mail. A server may have the headers of one whose text it has lost. */
export type Reading = "headers" | "text";

/** The mails that the server has failed to read, each with its reply. */
export class DamagedMails {
  /** An entry outlives its retry, since the answers to searches that left the mail out are kept for a while. */
  readonly #known = new RecentMap<{ reply: string; at: number }>(MAX_KNOWN, 2 * RETRY_MS);

  #keyOf({ path, uidValidity }: Place, reading: Reading, uid: number): string {
    return `${uid} ${reading} ${uidValidity} ${path}`;
  }

  /** What the server said when it failed to read a mail, if it did within the last `ms`. */
  replyFor(place: Place, reading: Reading, uid: number, ms: number = Infinity): string | undefined {
    const entry = this.#known.size > 0 ? this.#known.get(this.#keyOf(place, reading, uid)) : undefined;
    return entry && Date.now() - entry.at < ms ? entry.reply : undefined;
  }

  note(place: Place, reading: Reading, uid: number, reply: string): void {
    this.#known.set(this.#keyOf(place, reading, uid), { reply, at: Date.now() });
  }

  /** Notes that these mails have been read. */
  clear(place: Place, reading: Reading, uids: number[]): void {
    if (this.#known.size === 0) return;
    for (const uid of uids) this.#known.delete(this.#keyOf(place, reading, uid));
  }
}

/** What it takes of a connection to go around damage. */
interface Recoverable {
  damaged: DamagedMails;
  openFolder(): Place & { exists: number };
  search(query: { seq: string }): Promise<number[]>;
  recover(place: Place): Promise<void>;
}

/** Whether a failed FETCH may be one mail's fault. A server that asks for a pause has said what is wrong. */
function mayBeDamage(error: unknown): error is ToolError {
  const isRefusal = error instanceof CommandRefused && error.details.code === "upstream_error";
  return (isRefusal || hasCode(error, "network_error")) && error.details.retryAfterSeconds === undefined;
}

/**
 * Runs `read` on mails of the open folder, and leaves out those that the server cannot read. A mail counts as damaged
 * once it has failed twice, the last time alone, while the same command works on another mail. Where it works on none,
 * the fault is the server's, and is thrown.
 */
export async function aroundDamage<T>(
  connection: Recoverable,
  reading: Reading,
  uids: number[],
  read: (uids: number[]) => Promise<T[]>,
  isSuspect: (error: unknown) => error is ToolError = mayBeDamage,
): Promise<{ fetched: T[]; refused: Map<number, string> }> {
  const { damaged } = connection;
  const place = connection.openFolder();
  const { exists } = place;
  const refused = new Map<number, string>();
  for (const uid of uids) {
    const reply = damaged.replyFor(place, reading, uid, RETRY_MS);
    if (reply !== undefined) refused.set(uid, reply);
  }
  let failures = 0;
  let soundUid: number | undefined;

  /** The result, or the failure once the connection is fit for another command. */
  async function tryOn(some: number[]): Promise<T[] | ToolError> {
    try {
      return await read(some);
    } catch (error) {
      if (!isSuspect(error) || ++failures > MAX_FAILURES) throw error;
      await connection.recover(place);
      return error;
    }
  }

  async function worksOnAnother(failed: number[]): Promise<boolean> {
    const seq = [...new Set([Math.ceil(exists / 2), 1, exists])].join();
    const others = (soundUid ? [soundUid] : await connection.search({ seq })).reverse()
      .filter((uid) => damaged.replyFor(place, reading, uid) === undefined)
      .sort((one, other) => Number(failed.includes(one)) - Number(failed.includes(other)));
    for (const uid of others.slice(0, 2)) if (Array.isArray(await tryOn([uid]))) return (soundUid = uid, true);
    return false;
  }

  async function readAround(some: number[], isRepeat: boolean, isLastChance: boolean = false): Promise<T[]> {
    const result = await tryOn(some);
    if (Array.isArray(result)) return (damaged.clear(place, reading, some), result);
    // In a folder of one mail there is nothing to compare with, so nothing is remembered.
    if (exists > 1 && !await worksOnAnother(some)) throw result;
    if (some.length === 1 && isRepeat) {
      // A connection that is lost without a word is more often the network's doing.
      const isSilent = hasCode(result, "network_error") && !(result instanceof HungUp);
      if (isSilent && !isLastChance) return await readAround(some, true, true);
      if (isSilent && exists <= 1) throw result;
      if (exists > 1) damaged.note(place, reading, some[0]!, result.message);
      return (refused.set(some[0]!, result.message), []);
    }
    const size = Math.ceil(some.length / PIECES);
    const pieces: T[][] = [];
    for (let at = 0; at < some.length; at += size) pieces.push(await readAround(some.slice(at, at + size), true));
    return pieces.flat();
  }

  const wanted = uids.filter((uid) => !refused.has(uid));
  return { fetched: wanted.length > 0 ? await readAround(wanted, false) : [], refused };
}
