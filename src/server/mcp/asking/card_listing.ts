// What a client that is asked by card is told of it: a link on each tool that may ask, one more tool, and the page.
import {
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
  type Tool as ListedTool,
} from "@modelcontextprotocol/server";
import type { Outline } from "../catalogue.ts";
import { ANSWER_TOOL_NAME } from "./pending.ts";
import { APP_TYPE, type AskingServer } from "./ways.ts";

const CARD_URI = "ui://postern/approval.html";
/** It declares no host, so the client lets the page reach none. */
const RESOURCE = { uri: CARD_URI, mimeType: APP_TYPE, _meta: { ui: { prefersBorder: false } } };

/** Only the card is meant to call it. Hiding it from the model is up to the client, so the token is the real guard. */
export const ANSWER_TOOL: ListedTool = {
  name: ANSWER_TOOL_NAME,
  title: "Answer an approval card",
  description: "For the approval card alone, when the person presses a button. It needs the card's token.",
  inputSchema: {
    type: "object",
    properties: { token: { type: "string" }, approve: { type: "boolean" } },
    required: ["token", "approve"],
    additionalProperties: false,
  },
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
  _meta: { ui: { visibility: ["app"] } },
};

/** The listing of `offered`, in the same order, with the card. `mayAsk` tells the tools that show it. */
export function withCard(
  listed: ListedTool[],
  offered: readonly Outline[],
  mayAsk: (tool: Outline) => boolean,
): ListedTool[] {
  // The second key is the older one, which some clients still go by.
  const _meta = { ui: { resourceUri: CARD_URI }, "ui/resourceUri": CARD_URI };
  return [...listed.map((listing, index) => mayAsk(offered[index]!) ? { ...listing, _meta } : listing), ANSWER_TOOL];
}

/** Serves the card's page. To any other client the methods are unknown, as on a server with no resources. */
export function serveCard(server: AskingServer): void {
  function requireCard(context: ServerContext): void {
    if (server.wayFor(context) !== "card") {
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
    }
  }
  server.setRequestHandler("resources/list", (_request, context) => {
    requireCard(context);
    return { resources: [{ ...RESOURCE, name: "Approval card" }] };
  });
  server.setRequestHandler("resources/templates/list", (_request, context) => {
    requireCard(context);
    return { resourceTemplates: [] };
  });
  server.setRequestHandler("resources/read", async ({ params }, context) => {
    requireCard(context);
    if (params.uri !== CARD_URI) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Unknown resource");
    return { contents: [{ ...RESOURCE, text: (await import("./card_page.ts")).CARD_PAGE }] };
  });
}
