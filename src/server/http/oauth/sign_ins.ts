import { createHash } from "node:crypto";
import { GRANT_SECONDS } from "../../../config/settings.ts";
import type { Grant } from "./seal.ts";

/** How many sign-ins a process remembers. */
export const REMEMBERED_SIGN_INS = 50_000;
/** A client whose answer was lost, or that refreshes from two calls at once, sends the same token again. */
const RETRY_MS = 30_000;

interface Entry {
  /** A hash of the key that it was made with. */
  owner: string;
  forgetAt: number;
  /** The turn of the newest refresh token, and when that was first issued. */
  turn: number;
  issuedAt: number;
  hasEnded: boolean;
}

/** Which codes and refresh tokens this process has seen spent, and which sign-ins it ended. Replicas share none of it. */
export class SignIns {
  /** By the grant's id, oldest first. */
  readonly #entries = new Map<string, Entry>();
  readonly #countByOwner = new Map<string, number>();

  hasEnded(id: string): boolean {
    return this.#entries.get(id)?.hasEnded ?? false;
  }

  isCodeSpent(id: string): boolean {
    return this.#entries.has(id);
  }

  /** A later turn than the newest known is one that another replica issued. */
  isRefreshSpent(id: string, turn: number): boolean {
    const newest = this.#entries.get(id);
    if (!newest || turn >= newest.turn) return false;
    const isRetry = turn === newest.turn - 1 && Date.now() - newest.issuedAt < RETRY_MS;
    return !isRetry;
  }

  end(id: string): void {
    const entry = this.#entries.get(id);
    if (entry) entry.hasEnded = true;
  }

  /** Records that a grant's refresh token of this turn was issued. A retry does not lengthen the time for retries. */
  noteIssued({ id, credential }: Grant, turn: number): void {
    const now = Date.now();
    const known = this.#entries.get(id);
    if (known) {
      if (turn > known.turn) Object.assign(known, { turn, issuedAt: now });
      return;
    }
    this.#makeRoom(now);
    const owner = createHash("sha256").update(credential).digest("base64url");
    this.#entries.set(id, { owner, forgetAt: now + GRANT_SECONDS * 1000, turn, issuedAt: now, hasEnded: false });
    this.#count(owner, 1);
  }

  /**
   * Sign-ins are free to whoever has any valid key, so the room comes from the key that has the most. A flood then
   * pushes out only its own, and a thief of tokens, who lacks their key, cannot have those forgotten.
   */
  #makeRoom(now: number): void {
    for (const [id, entry] of this.#entries) {
      if (entry.forgetAt > now) break;
      this.#forget(id, entry);
    }
    if (this.#entries.size < REMEMBERED_SIGN_INS) return;
    let largest = { owner: "", count: 0 };
    for (const [owner, count] of this.#countByOwner) if (count > largest.count) largest = { owner, count };
    for (const [id, entry] of this.#entries) if (entry.owner === largest.owner) return this.#forget(id, entry);
  }

  #forget(id: string, { owner }: Entry): void {
    this.#entries.delete(id);
    this.#count(owner, -1);
  }

  #count(owner: string, change: number): void {
    const count = (this.#countByOwner.get(owner) ?? 0) + change;
    if (count > 0) this.#countByOwner.set(owner, count);
    else this.#countByOwner.delete(owner);
  }
}
