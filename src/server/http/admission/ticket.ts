import { SMALL_BODY_BYTES } from "../../../support/capped_body.ts";
import { RETRY_AFTER_SECONDS } from "../../../support/room.ts";
import type { Amounts, Resource } from "./limits.ts";
import { HttpError } from "../http_error.ts";

/** Something that has limits: the process, the new keys together, or one caller. */
export interface Quota {
  limit: Amounts;
  used: Amounts;
  /** The tickets whose body is still arriving, oldest first. */
  uploads: Set<Ticket>;
  refusal: { status: number; message: string };
}

/** Each ticket holds this much uncounted, so that small calls get through however many large ones there are. */
const UNCOUNTED: Amounts = { calls: 0, requestBytes: SMALL_BODY_BYTES, replyBytes: SMALL_BODY_BYTES };
const RESOURCES = Object.keys(UNCOUNTED) as Resource[];

function nothing(): Amounts {
  return { calls: 0, requestBytes: 0, replyBytes: 0 };
}

/** A quota that holds nothing yet. */
export function quotaOf(limit: Amounts, refusal: Quota["refusal"]): Quota {
  return { limit, used: nothing(), uploads: new Set(), refusal };
}

function refusalBy({ refusal }: Quota): HttpError {
  return new HttpError(refusal.status, refusal.message, { "retry-after": String(RETRY_AFTER_SECONDS) });
}

/** One request's share of the capacity. */
export class Ticket {
  readonly #held = nothing();
  readonly #openedAt = performance.now();
  #users = 1;
  #stopUpload?: (refusal: HttpError) => void;

  constructor(
    readonly callerId: string,
    private readonly quotas: Quota[],
    private readonly slowBodyMs: number,
    private readonly onFreed: () => void,
  ) {}

  /** Sets how much of a resource this ticket holds. Throws an `HttpError` when there is no room for more. */
  hold(resource: Resource, amount: number): void {
    if (this.#users === 0) return;
    this.requireRoom(resource, amount);
    this.#set(resource, Math.max(0, amount - UNCOUNTED[resource]));
  }

  /**
   * Throws an `HttpError` unless the ticket could hold `amount`. Unfinished uploads give way first, oldest first, since
   * they cost their sender nothing: any of them to a new call, and the slow ones to another body.
   */
  requireRoom(resource: Resource, amount: number): void {
    const more = amount - UNCOUNTED[resource] - this.#held[resource];
    if (more <= 0) return;
    for (const quota of this.quotas) {
      const isFull = (): boolean => quota.used[resource] + more > quota.limit[resource];
      if (!isFull()) continue;
      const startedBy = resource === "calls" ? Infinity : performance.now() - this.slowBodyMs;
      for (const upload of quota.uploads) {
        if (!isFull() || upload.#openedAt > startedBy) break;
        if (upload !== this && upload.#held[resource] > 0) upload.#evict(refusalBy(quota));
      }
      if (isFull()) throw refusalBy(quota);
    }
  }

  /** Marks the body as arriving. `stop` is called if another request needs the room. */
  beginUpload(stop: (refusal: HttpError) => void): void {
    this.#stopUpload = stop;
    for (const { uploads } of this.quotas) uploads.add(this);
  }

  endUpload(): void {
    for (const { uploads } of this.quotas) uploads.delete(this);
  }

  /** Keeps the share until the function that it returns is called, as work can outlive the request that began it. */
  retain(): () => void {
    if (this.#users === 0) return () => {};
    this.#users++;
    let isRetained = true;
    return () => {
      if (isRetained) this.release();
      isRetained = false;
    };
  }

  /** Ends the request's own use. The share is given back once nothing retains it. */
  release(): void {
    if (this.#users > 0 && --this.#users === 0) this.#free();
  }

  #set(resource: Resource, amount: number): void {
    for (const { used } of this.quotas) used[resource] += amount - this.#held[resource];
    this.#held[resource] = amount;
  }

  #free(): void {
    for (const resource of RESOURCES) this.#set(resource, 0);
    this.onFreed();
  }

  #evict(refusal: HttpError): void {
    this.#users = 0;
    this.endUpload();
    this.#free();
    this.#stopUpload?.(refusal);
  }
}
