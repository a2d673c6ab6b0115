import { DatabaseStore } from "./database_store.ts";
import { MemoryStore } from "./memory_store.ts";
import type { Store } from "./store.ts";

export type * from "./store.ts";

/** The store in a state folder, or else one in memory. Nothing is read or made until a record is needed. */
export function openStore(stateDir: string | undefined): Store {
  return stateDir === undefined ? new MemoryStore() : new DatabaseStore(stateDir);
}
