import { redactKeys } from "./redaction.ts";

/** How much is logged. */
export type LogLevel = "debug" | "info" | "warn" | "error" | "silent";

/** The levels, from most to least talkative. */
export const LOG_LEVELS: readonly LogLevel[] = ["debug", "info", "warn", "error", "silent"];

/** Logs one event. Never pass it mail content. */
export type LogMethod = (message: string, fields?: Record<string, unknown>) => void;

/** Where Postern reports what it does. */
export interface Logger {
  /** Detail for finding a fault, such as each read and each upstream request. */
  debug: LogMethod;
  /** Start, stop, and each tool call that changes something or fails. */
  info: LogMethod;
  /** Something the operator should change. */
  warn: LogMethod;
  /** A bug. */
  error: LogMethod;
}

/** Options for {@linkcode createLogger}. */
export interface LoggerOptions {
  /** The lowest level that is written. `info` by default. */
  level?: LogLevel;
  /** Takes each line. By default lines go to stderr. */
  write?: (line: string) => void;
}

/**
 * Makes a logger that writes one JSON object a line, with API keys redacted.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const lines: string[] = [];
 * createLogger({ write: (line) => lines.push(line) }).info("hello", { key: "rl_prod_0123456789" });
 * assert.equal(JSON.parse(lines[0]!).key, "[redacted]");
 * ```
 */
export function createLogger(options: LoggerOptions = {}): Logger {
  const { level: threshold = "info", write = (line: string): void => console.error(line) } = options;
  const method = (level: LogLevel): LogMethod => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(threshold)) return () => {};
    return (message, fields) => {
      const entry = { time: new Date().toISOString(), level, message, ...fields };
      write(JSON.stringify(entry, (_name, value) => typeof value === "string" ? redactKeys(value) : value));
    };
  };
  return { debug: method("debug"), info: method("info"), warn: method("warn"), error: method("error") };
}

/** Where an error arose, without its message, which may quote mail. */
export function traceOf(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { error: typeof error };
  const frames = error.stack?.replace(error.message, "").split("\n").slice(1, 6);
  return { error: error.name, at: frames?.map((frame) => frame.trim()) };
}
