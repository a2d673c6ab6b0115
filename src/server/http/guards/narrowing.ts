import { listOf, oneOf, readSetting, SettingError, yesOrNo } from "../../../config/parsers.ts";
import type { Narrowing } from "../../mcp/catalogue.ts";
import { HttpError } from "../http_error.ts";

/** What the request's headers narrow it to. Throws an `HttpError` for a value that is not understood. */
export function narrowingOf({ headers }: Request, toolsets: string[]): Narrowing {
  try {
    return {
      toolsets: readSetting("X-MCP-Toolsets", headers.get("x-mcp-toolsets"), listOf(oneOf(toolsets))),
      readOnly: readSetting("X-MCP-Readonly", headers.get("x-mcp-readonly"), yesOrNo),
    };
  } catch (error) {
    throw error instanceof SettingError ? new HttpError(400, error.message) : error;
  }
}
