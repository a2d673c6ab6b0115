import { once } from "../support/once.ts";
import type { Reader } from "./types.ts";

export { isDeliveryReport, isInsert, isInvitation } from "./labels.ts";
export type * from "./types.ts";

/** Reads on the calling thread, loading each reader on first use. Bad input gives a notice, never an exception. */
export const localReader: Reader = {
  body: async (input, options) => (await import("./body.ts")).readBody(input, options),
  file: async (input, options) => (await import("./file.ts")).readFile(input, options),
};

/**
 * Loads and first runs the mail code, which is a third of a first reading's time. Call it before waiting for a mail
 * server. A failure is left for the real reading to report.
 */
export const warmUpReader: () => Promise<unknown> = once(() =>
  localReader.body({ mail: { html: "<p style='color:#000'>Hello</p>" }, attachments: [], inserts: [] }, {})
    .catch(() => {})
);
