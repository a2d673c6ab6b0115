import { asciiDomain, domainOf } from "../../support/hostname.ts";

/**
 * The `;`-separated statements of an Authentication-Results header (RFC 8601). Comments and quoted strings can repeat
 * a sender's own words, so a `;` in either separates nothing, and comments are dropped.
 */
function statementsOf(header: string): string[] {
  const statements = [""];
  let depth = 0;
  let isQuoted = false;
  for (const [piece] of header.matchAll(/\\.|[^\\"();]+|./gs)) {
    if (piece === '"' && depth === 0) isQuoted = !isQuoted;
    else if (piece === "(" && !isQuoted) depth++;
    else if (piece === ")" && depth > 0) depth--;
    else if (piece === ";" && depth === 0 && !isQuoted) statements.push("");
    else if (depth === 0) statements[statements.length - 1] += piece;
  }
  return statements.map((statement) => statement.trim().toLowerCase());
}

/** The DMARC verdict in a mail's topmost Authentication-Results, if the trusted server wrote that header. */
export function senderCheckOf(
  topmost: string | undefined,
  authservId: string | undefined,
  from: string[],
): "pass" | "fail" | undefined {
  const [author = "", ...results] = statementsOf(topmost ?? "");
  if (!authservId || author.split(/\s/)[0] !== authservId.toLowerCase()) return undefined;
  const verdicts = results.flatMap((result) => /^dmarc\s*(?:\/\s*\d+\s*)?=\s*(\w+)/.exec(result)?.[1] ?? []);
  if (verdicts.includes("fail")) return "fail";
  if (verdicts.join() !== "pass" || from.length !== 1) return undefined;
  // A pass speaks for one domain, which must be that of the sender who is shown.
  const checked = /\sheader\.from\s*=\s*(\S+)/.exec(results.find((result) => /^dmarc\b/.test(result))!)?.[1];
  const shown = asciiDomain(domainOf(from[0]!));
  return shown && (checked === undefined || asciiDomain(domainOf(checked)) === shown) ? "pass" : undefined;
}
