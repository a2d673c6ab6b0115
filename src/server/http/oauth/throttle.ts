const WINDOW_MS = 60_000;
const TRIES_FOR_A_CLIENT = 5;
/** Anyone can register again, so only a limit over all clients bounds guessing. */
const TRIES_IN_ALL = 100;

/** A try at a key, which counts as wrong from the start so that many cannot be made at once. */
export interface Try {
  client: string;
  at: number;
}

/** Limits the wrong keys that the consent page will look at in a minute. */
export class Throttle {
  /** Oldest first. */
  #tries: Try[] = [];

  /** How long a client must wait before its next try. Zero when it need not. */
  secondsToWait(client: string): number {
    const now = Date.now();
    this.#tries = this.#tries.filter(({ at }) => at > now - WINDOW_MS);
    const own = this.#tries.filter((made) => made.client === client);
    const blocking = own.at(-TRIES_FOR_A_CLIENT) ?? this.#tries.at(-TRIES_IN_ALL);
    return blocking ? Math.ceil((blocking.at + WINDOW_MS - now) / 1000) : 0;
  }

  count(client: string): Try {
    const made = { client, at: Date.now() };
    this.#tries.push(made);
    return made;
  }

  /** Takes back a try whose key was not found wrong. */
  forgive(made: Try): void {
    this.#tries = this.#tries.filter((other) => other !== made);
  }
}
