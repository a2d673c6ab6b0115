import { SETTINGS } from "../config/settings.ts";
import { readVariable } from "./permissions.ts";

/** The settings that make Postern safer, without their prefix, and other names that people would guess for them. */
const SAFETY_SETTINGS: Record<string, string[]> = {
  ALLOWED_RECIPIENTS: [
    "ALLOW_RECIPIENTS",
    "ALLOWED_RECEPIENTS",
    "ALLOWED_RECIPENTS",
    "ALLOWED_DOMAINS",
    "ALLOWED_ADDRESSES",
    "ALLOWED_EMAILS",
    "RECIPIENTS",
    "ALLOW_LIST",
    "WHITE_LIST",
  ],
  READ_ONLY: ["READ_ONLY_MODE"],
  DRAFTS_ONLY: ["ONLY_DRAFTS", "DRAFTS", "DRAFT_MODE"],
  CONFIRM: ["CONFIRMATION", "CONFIRM_MODE", "CONFIRM_SENDS", "APPROVAL"],
  MAX_SENDS_PER_HOUR: [
    "MAX_SENDS",
    "MAX_SENDS_HOUR",
    "SENDS_PER_HOUR",
    "MAX_PER_HOUR",
    "MAX_EMAILS_PER_HOUR",
    "RATE_LIMIT",
  ],
  TOOLSETS: ["TOOL_SETS", "TOOLS"],
};

/** A name, and the same with a plural added or dropped, or with its underscores left out. */
function spellingsOf(name: string): string[] {
  const plurals = [name, name.replace(/S(?=_|$)/, ""), `${name}S`];
  return plurals.flatMap((spelling) => [spelling, spelling.replaceAll("_", "")]);
}

/**
 * A sentence for each variable that is set and looks like a safety setting misspelt. Under a wildcard grant the
 * variables cannot be listed, so the likely names are tried one by one.
 */
export function misspeltSettings(): string[] {
  const real: string[] = SETTINGS.map(({ name }) => name);
  return Object.entries(SAFETY_SETTINGS).flatMap(([name, guesses]) => {
    const spellings = new Set([name, ...guesses].flatMap(spellingsOf));
    return [...spellings].flatMap((spelling) => [`POSTERN_${spelling}`, `RELOOP_${spelling}`])
      .filter((variable) => !real.includes(variable) && readVariable(variable))
      .map((variable) => `${variable} is not a setting and has no effect. Did you mean POSTERN_${name}?`);
  });
}
