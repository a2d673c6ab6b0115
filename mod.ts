/**
 * Postern is an MCP server that lets an AI agent run email safely. This module embeds it in any fetch-based host.
 * Importing it has no side effects and needs no permission.
 *
 * @example Serve only the tools that read
 * ```ts
 * import assert from "node:assert/strict";
 * import { createHttpHandler, createLogger, readConfig, tools } from "@postern/mcp";
 *
 * const config = readConfig({ RELOOP_BASE_URL: "https://reloop.example.com" });
 * const logger = createLogger({ level: config.logLevel });
 * const handler = createHttpHandler({ config, logger, tools: tools.filter((tool) => tool.hints.readOnly) });
 *
 * const response = await handler.fetch(new Request("http://localhost/mcp", { method: "POST" }));
 * assert.equal(response.status, 401);
 * ```
 *
 * @module
 */

export { type Config, readConfig } from "./src/config/config.ts";
export { type ErrorCode, type ErrorDetails, ToolError } from "./src/support/errors.ts";
export { createLogger, type Logger, type LoggerOptions, type LogLevel, type LogMethod } from "./src/support/logger.ts";
export { shapeMessage } from "./src/mail/mod.ts";
export type * from "./src/mail/types.ts";
export { createHttpHandler, type HttpHandler } from "./src/server/http/handler.ts";
export type { ServerOptions } from "./src/server/mcp/options.ts";
export { defineTool, type Hints, type Schema, type Tool, type ToolContext } from "./src/tools/define_tool.ts";
export { tools } from "./src/tools/registry.ts";

// What a custom tool works with.
export type { Address } from "./src/support/address.ts";
export type * from "./src/backend/contacts.ts";
export type * from "./src/backend/domains.ts";
export type * from "./src/backend/finding.ts";
export type * from "./src/backend/inbox.ts";
export type * from "./src/backend/mailboxes.ts";
export type { Attachment, Message, Thread } from "./src/backend/message.ts";
export type { Services } from "./src/backend/mod.ts";
export type * from "./src/backend/paging.ts";
export type { OutgoingFile, OutgoingMail, Receipt } from "./src/backend/sending.ts";
export type { Concern, Outbound, SendOptions, Sent } from "./src/outbound/types.ts";
