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

/** The checks that a server may report in headers of their own, above the one for DMARC. iCloud and Fastmail do. */
const SIDE_CHECK = /^(?:bimi|arc|x-[\w-]+)\s*=/;

function verdictsIn(statements: string[]): string[] {
  return statements.flatMap((statement) => /^dmarc\s*(?:\/\s*\d+\s*)?=\s*(\w+)/.exec(statement)?.[1] ?? []);
}

/** The results in each header from the top down, as far as the trusted server or a host under its name wrote them. */
function trustedRun(headers: string[], authservId: string): string[][] {
  const run: string[][] = [];
  for (const header of headers) {
    const [author = "", ...results] = statementsOf(header);
    if (!`.${author.split(/\s/)[0]}`.endsWith(`.${authservId.toLowerCase()}`)) break;
    run.push(results.filter(Boolean));
  }
  return run;
}

/**
 * The DMARC verdict in a mail's Authentication-Results headers, which come from the top down. Only the trusted server can
 * give a pass. A fail on top counts from any server, since a sender gains nothing by forging one.
 */
export function senderCheckOf(
  headers: string[],
  authservId: string | undefined,
  from: string[],
): "pass" | "fail" | undefined {
  const run = authservId ? trustedRun(headers, authservId) : [];
  const verdicts = verdictsIn(run.flat());
  if ([...verdictsIn(statementsOf(headers[0] ?? "")), ...verdicts].includes("fail")) return "fail";
  if (verdicts.join() !== "pass" || from.length !== 1) return undefined;
  // Where the server's own report has no verdict, one further down is the sender's, under the server's name.
  const report = run.find((results) => results.length === 0 || !results.every((result) => SIDE_CHECK.test(result)));
  const pass = report?.find((result) => verdictsIn([result]).length > 0);
  if (!pass) return undefined;
  // A pass speaks for one domain, which must be that of the sender who is shown.
  const checked = /\sheader\.from\s*=\s*(\S+)/.exec(pass)?.[1];
  const shown = asciiDomain(domainOf(from[0]!));
  return shown && (checked === undefined || asciiDomain(domainOf(checked)) === shown) ? "pass" : undefined;
}
