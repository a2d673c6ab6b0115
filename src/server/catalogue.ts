import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import { CAPABILITIES, type Capability } from "../backend/provider.ts";
import type { Tool } from "../tools/define_tool.ts";
import { inputSchemaOf, outputSchemaOf } from "./json_schema.ts";

/** A choice of fewer tools, or of less power. */
export interface Narrowing {
  toolsets?: readonly string[];
  readOnly?: boolean;
  /** Turns every send into a draft. */
  draftsOnly?: boolean;
}

const listings = new WeakMap<Tool, ListedTool>();

/** A tool as `tools/list` shows it. Worked out once, on first use. */
export function listingOf(tool: Tool): ListedTool {
  const { name, title, description, hints } = tool;
  const listing = listings.get(tool) ?? {
    name,
    title,
    description,
    inputSchema: inputSchemaOf(tool.input),
    outputSchema: outputSchemaOf(tool.output),
    annotations: {
      readOnlyHint: hints.readOnly,
      destructiveHint: hints.destructive,
      idempotentHint: hints.idempotent,
      openWorldHint: hints.openWorld,
    },
  } as ListedTool;
  listings.set(tool, listing);
  return listing;
}

/** The tools that are left after a narrowing. It can only take away. */
export function narrow(tools: readonly Tool[], { toolsets, readOnly }: Narrowing): readonly Tool[] {
  if (!toolsets && !readOnly) return tools;
  return tools.filter((tool) => (!readOnly || tool.hints.readOnly) && (!toolsets || toolsets.includes(tool.toolset)));
}

const DRAFTS_ONLY = "On this server any mail that it would send is saved as a draft instead.";

/**
 * The tools as one server offers them: without those that its mail service cannot run, and with descriptions and
 * fields to match. A tool that needs no change stays the same object.
 */
export function tailored(tools: readonly Tool[], capabilities: ReadonlySet<Capability>, draftsOnly: boolean): Tool[] {
  const can = (capability: Capability): boolean => capabilities.has(capability);
  const isUsual = !draftsOnly && CAPABILITIES.every(can);
  return tools.filter(({ needs }) => !needs || can(needs)).map((tool) => {
    if (isUsual) return tool;
    if (tool.tailor) return { ...tool, ...tool.tailor({ can, draftsOnly }) };
    const maySend = tool.hints.openWorld && !tool.hints.readOnly;
    return draftsOnly && maySend ? { ...tool, description: `${tool.description} ${DRAFTS_ONLY}` } : tool;
  });
}

/** Indexes tools by name. Throws when two share one, since the second could never be called. */
export function byName(tools: readonly Tool[]): ReadonlyMap<string, Tool> {
  const index = new Map<string, Tool>();
  for (const tool of tools) {
    if (index.has(tool.name)) throw new TypeError(`Cannot serve two tools named ${JSON.stringify(tool.name)}`);
    index.set(tool.name, tool);
  }
  return index;
}
