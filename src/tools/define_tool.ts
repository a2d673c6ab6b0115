import type { Message } from "../backend/message.ts";
import type { Services } from "../backend/mod.ts";
import type { Capability } from "../backend/provider.ts";
import type { ReadOnce } from "../files/readings.ts";
import type { Reader } from "../files/types.ts";
import type { Outbound } from "../outbound/types.ts";
import type { LocalTime } from "../support/local_time.ts";
import type { Handles } from "./handles.ts";
import type { Holding } from "./holdings.ts";

/** What a client may assume about a tool. */
export interface Hints {
  /** It changes nothing. Only such tools are offered in read-only mode. */
  readOnly: boolean;
  /** What it does cannot be undone. */
  destructive: boolean;
  /** Calling it again changes nothing more. */
  idempotent: boolean;
  /** It deals with people outside the organization. */
  openWorld: boolean;
}

/** What a tool can do during one call, as its caller. A service that the provider lacks refuses every call. */
export interface ToolContext extends Services {
  /** Sends mail, through the operator's policy and the journal. */
  outbound: Outbound;
  /** Aborts when the client cancels the call. */
  signal: AbortSignal;
  /** The sentences that the result will carry as `warnings`. */
  warnings: ReadonlySet<string>;
  /** Adds a sentence to the result's `warnings`. */
  warn(sentence: string): void;
  /** Reports progress, if the client asked for it. */
  progress(done: number, total: number, message: string): void;
  /** Adds a picture to the result. */
  showImage(bytes: Uint8Array, mediaType: string): void;
  /**
   * Tells the gate that the model gets to see a mail's subject and this text of it, which may hold a sign-in code.
   * @internal
   */
  noteShown(message: Message, text?: string): Promise<void>;
  /**
   * Shapes bodies and reads files.
   * @internal
   */
  reader: Reader;
  /**
   * Keeps what was read of this caller's files.
   * @internal
   */
  readOnce: ReadOnce;
  /**
   * Counts the files that this call has in memory.
   * @internal
   */
  holding: Pick<Holding, "reserve">;
  /**
   * The selections and undo records of this caller.
   * @internal
   */
  handles: Handles;
  /**
   * The clock of the person's zone.
   * @internal
   */
  time: LocalTime;
  /** The one folder whose files may be attached. */
  attachDir?: string;
  /** The one folder that attachments may be saved to. */
  saveDir?: string;
  /** The text to put under a mail that the agent writes. `outbound.send` does not add it. */
  signature?: string;
}

/** What a server can do, as far as a tool's description and fields depend on it. */
export interface Offer {
  can(capability: Capability): boolean;
  draftsOnly: boolean;
  savesFiles: boolean;
  /** The addresses of the person's own accounts. */
  accounts: readonly string[];
}

/** A zod 4 schema, named by what Postern's types need of it. */
export interface Schema<Accepted = unknown, Parsed = unknown> {
  /** Carries the types of what the schema accepts and gives. */
  readonly "~standard": { readonly types?: { readonly input: Accepted; readonly output: Parsed } };
  /** Checks a value, and throws when it does not fit. */
  parse(value: unknown): Parsed;
  /** Checks a value without throwing. */
  safeParse(value: unknown): { success: true; data: Parsed } | { success: false; error: Error };
}

/** One tool. Validation, the published schemas and the docs all come from it. */
export interface Tool<Input = unknown, Output = unknown> {
  /** What a model calls. */
  name: string;
  /** What a person sees. */
  title: string;
  /** The group that switches it on or off. */
  toolset: string;
  /**
   * What the mail service must be able to do for this tool to be offered.
   * @internal
   */
  needs?: Capability;
  /** What a client may assume. */
  hints: Hints;
  /** When to use it, what to call first and what cannot be undone. */
  description: string;
  /** The arguments, as a strict object. */
  input: Schema<unknown, Input>;
  /**
   * The description and input that fit what a server can do.
   * @internal
   */
  tailor?(offer: Offer): { description?: string; input?: Schema };
  /** The result, as an object. Every result may also carry `warnings`. */
  output: Schema<Output>;
  /** Handles one call. Throw a `ToolError` to fail it. */
  run(input: Input, context: ToolContext): NoInfer<Output> | Promise<NoInfer<Output>>;
}

/**
 * Defines a tool, so that `run` is typed by the schemas.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { z } from "zod";
 *
 * const countMailboxes = defineTool({
 *   name: "count_mailboxes",
 *   title: "Count mailboxes",
 *   toolset: "inbox",
 *   hints: { readOnly: true, destructive: false, idempotent: true, openWorld: false },
 *   description: "Counts the organization's mailboxes.",
 *   input: z.strictObject({}),
 *   output: z.object({ count: z.number() }),
 *   run: async (_input, { mailboxes }) => ({ count: (await mailboxes.list()).length }),
 * });
 * assert.equal(countMailboxes.name, "count_mailboxes");
 * ```
 */
export function defineTool<Input, Output>(tool: Tool<Input, Output>): Tool<Input, Output> {
  return tool;
}
