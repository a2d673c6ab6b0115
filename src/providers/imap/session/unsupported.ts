import { CommandRefused } from "./failures.ts";

/**
 * The result of a command, or undefined where the server will not do such a thing, so that another way is worth trying.
 * A server that asks for a pause gets no further commands, so that refusal is thrown.
 */
export async function unlessUnsupported<T>(command: Promise<T>): Promise<T | undefined> {
  try {
    return await command;
  } catch (error) {
    const details = error instanceof CommandRefused ? error.details : undefined;
    if (details?.code === "upstream_error" && details.retryAfterSeconds === undefined) return undefined;
    throw error;
  }
}
