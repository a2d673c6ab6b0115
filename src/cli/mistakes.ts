import { SettingError } from "../config/parsers.ts";
import { ToolError } from "../support/errors.ts";
import { redactKeys } from "../support/redaction.ts";
import { printable } from "./terminal.ts";

/** Gives a command's exit code. A mistake in the command line or in a setting becomes one line on stderr. */
export async function exitCodeOf(command: () => Promise<number>): Promise<number> {
  try {
    return await command();
  } catch (error) {
    if (!(error instanceof SettingError || error instanceof ToolError)) throw error;
    console.error(printable(redactKeys(error.message)).replaceAll("\n", "\\n"));
    return 1;
  }
}
