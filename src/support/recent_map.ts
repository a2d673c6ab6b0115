/** A map that forgets its oldest entries: past a capacity, and after a lifetime. */
export class RecentMap<V> {
  readonly #entries = new Map<string, { value: V; expires: number }>();

  constructor(private readonly capacity: number, private readonly lifetimeMs: number = Infinity) {}

  get size(): number {
    return this.#entries.size;
  }

  get(key: string): V | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expires > Date.now() ? entry.value : undefined;
  }

  values(): V[] {
    return [...this.#entries.values()].map(({ value }) => value);
  }

  /** When the oldest entry's lifetime ends. */
  get firstEnd(): number | undefined {
    return this.#entries.values().next().value?.expires;
  }

  /** Stores a value as the newest. */
  set(key: string, value: V): void {
    this.#entries.delete(key);
    this.#entries.set(key, { value, expires: Date.now() + this.lifetimeMs });
    this.prune();
  }

  /** Drops the entries that are past the capacity or their lifetime. */
  prune(): void {
    const now = Date.now();
    for (const [oldest, { expires }] of this.#entries) {
      if (this.size <= this.capacity && expires > now) break;
      this.#entries.delete(oldest);
    }
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }

  dropOldest(): void {
    for (const oldest of this.#entries.keys()) return this.delete(oldest);
  }
}
