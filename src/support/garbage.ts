import process from "node:process";

const MOST_GROWTH_BYTES = 32 * 1024 * 1024;
/** The allocator seldom gives back the room that buffers took, so they count for more than the heap does. */
const BUFFER_WEIGHT = 3;
const LOOK_MS = 10;

let collect: (() => void) | undefined;
let timer: ReturnType<typeof setInterval> | undefined;
let watchers = 0;
let afterCollection = 0;

/** V8 gives its collector only to a context that is made while this flag is set. */
function findCollector(): () => void {
  try {
    process.getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
    return process.getBuiltinModule("node:vm").runInNewContext("gc");
  } catch {
    return () => {};
  }
}

/**
 * Frees what this thread no longer uses, in some tens of milliseconds, where the runtime allows that. Left to itself,
 * V8 keeps several large files that are done with, so counting those in use would bound nothing.
 */
export function collectGarbage(): void {
  (collect ??= findCollector())();
}

function bytesInUse(): number {
  const { used_heap_size, external_memory } = process.getBuiltinModule("node:v8").getHeapStatistics();
  return used_heap_size + BUFFER_WEIGHT * external_memory;
}

/** Collects whenever much has been allocated, until the function that it returns is called. One watch serves all. */
export function watchGarbage(): () => void {
  if (watchers++ === 0) {
    timer = setInterval(() => {
      afterCollection = Math.min(afterCollection, bytesInUse());
      if (bytesInUse() - afterCollection < MOST_GROWTH_BYTES) return;
      collectGarbage();
      afterCollection = bytesInUse();
    }, LOOK_MS);
  }
  return () => --watchers === 0 && clearInterval(timer);
}
