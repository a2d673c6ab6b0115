// What follows from a server announcing MESSAGELIMIT, as Yahoo's and AOL's do.
import type { Connection } from "./connection.ts";

/** Of a larger folder, such a server shows only this many mails, the newest. */
export const MOST_SHOWN = 10_000;

function announcesLimit({ client }: Connection): boolean {
  return client.capabilities.keys().some((name) => name.startsWith("MESSAGELIMIT="));
}

/** Whether a folder that shows this many mails may hold older ones, which come into view as others leave. */
export function mayHideOlder(connection: Connection, shown: number): boolean {
  return shown === MOST_SHOWN && announcesLimit(connection);
}

/**
 * How to ask for some headers. Yahoo answers a list of names with some left out and From already decoded, which the
 * answer does not show. The whole block costs only bytes.
 */
export function headersAsked(connection: Connection, names: string[]): string[] | true {
  return announcesLimit(connection) || names;
}
