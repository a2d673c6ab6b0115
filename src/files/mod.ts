import type { Reader } from "./types.ts";

export { type ImageLine, imageLines } from "./image_lines.ts";
export { isInsert, mayHoldFiles } from "./labels.ts";
export type * from "./types.ts";

/** Reads on the calling thread, loading each reader on first use. Bad input gives a notice, never an exception. */
export const localReader: Reader = {
  body: async (input, options) => (await import("./body.ts")).readBody(input, options),
  unpack: async (outer, place) => (await import("./containers/unpack.ts")).unpack(outer, place).catch(() => undefined),
  file: async (input, options) => (await import("./file.ts")).readFile(input, options),
};
