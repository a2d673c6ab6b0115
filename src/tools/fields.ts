import { z } from "zod";

const MAX_RECORD_KEYS = 100;

/** An id from an earlier result, or a name that stands for one. */
export const reference = z.string().trim().min(1).max(500);

/** Part of a name to search for. */
export const search = z.string().trim().min(1).max(255);

const ROLE = /^(?:inbox|sent|drafts|archive|trash|spam)$/i;

/** A folder's role, in any letter case, or its name. */
export const folderName = z.string().trim().min(1).max(500)
  .overwrite((name) => ROLE.test(name) ? name.toLowerCase() : name);

/** The inputs of a paged list. */
export const pageInputs = {
  page: z.int().min(1).default(1),
  limit: z.int().min(1).max(100).default(20),
};

export const pagination = z.object({ page: z.number(), limit: z.number(), total: z.number(), hasMore: z.boolean() });

/** Stays under the 60 seconds after which most clients give up. */
export const waitSeconds = z.int().min(0).max(50).default(0);

export const textOrNumber = z.union([z.string(), z.number()], "must be a string or a number");

/** A record of limited size whose keys follow a rule. */
export function recordOf<V extends z.ZodType>(key: z.ZodString, value: V): z.ZodRecord<z.ZodString, V> {
  return z.record(key, value)
    .refine((record) => Object.keys(record).length <= MAX_RECORD_KEYS, `holds ${MAX_RECORD_KEYS} keys at most`);
}

const zonedTime = z.iso.datetime({ offset: true });

/** An ISO 8601 time as an instant in UTC, or undefined when it is not one or names no zone. */
export function instantOf(typed: string): string | undefined {
  const iso = typed.trim().toUpperCase().replace(" ", "T").replace(/ ?UTC$/, "Z").replace(/([+-]\d\d)(\d\d)$/, "$1:$2")
    .replace(/(T\d\d:\d\d)(?=[Z+-])/, "$1:00");
  return zonedTime.safeParse(iso).success ? new Date(iso).toISOString() : undefined;
}
