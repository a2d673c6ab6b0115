import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import type { Tool } from "../../tools/define_tool.ts";
import { inputSchemaOf, outputSchemaOf } from "./json_schema.ts";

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
