// Puts a question about many mails to all accounts at once.
import type { Found, MessageQuery } from "../../../backend/finding.ts";
import { attempt, hasCode, quote, ToolError } from "../../../support/errors.ts";
import { USUAL_PATIENCE_MS } from "../finding.ts";
import { leftOut, type Member, on } from "./member.ts";
import { mergeRows, mergeSenders, type Part, queryFor, wasMissed } from "./merging.ts";
import { answerIn, NO_ANSWER } from "./reach.ts";

/** How long past its patience an account that is up may take, before the answer is given without it. */
const OVERRUN_MS = 5000;

async function inShortTime(member: Member, query: MessageQuery): Promise<Found> {
  await member.reach.check();
  return await answerIn((query.patienceMs ?? USUAL_PATIENCE_MS) + OVERRUN_MS, member.inbox.find(query));
}

function noSuchFolder({ folder }: MessageQuery, { details }: ToolError): ToolError {
  return new ToolError({ ...details, message: `No account has the folder ${quote(folder)}.` });
}

/** The answer of all accounts that give one. `missing` is filled with those that do not. */
export async function findInAll(members: Member[], query: MessageQuery, missing: Set<Member>): Promise<Found> {
  const queries = members.map(({ account }) => queryFor(account, query));
  const ask = (find: typeof inShortTime): Promise<(Found | ToolError)[]> =>
    Promise.all(members.map((member, n) => attempt(on(member, find(member, queries[n]!)))));
  let answers = await ask(inShortTime);
  // On a slow network there is nothing to answer with yet, so the accounts get their whole time.
  if (answers.every((answer) => answer instanceof ToolError && answer.message.endsWith(NO_ANSWER.message))) {
    answers = await ask((member, query) => member.inbox.find(query));
  }

  const parts: Part[] = [];
  const errors: ToolError[] = [];
  missing.clear();
  for (const [n, found] of answers.entries()) {
    if (!(found instanceof ToolError)) parts.push({ account: members[n]!.account, found });
    // An account without the folder has no mail in it.
    else if (!hasCode(found, "not_found")) (errors.push(found), missing.add(members[n]!));
  }
  const refusal = errors.find((error) => hasCode(error, "validation_error"));
  if (refusal || parts.length === 0) throw refusal ?? errors[0] ?? noSuchFolder(query, answers[0] as ToolError);

  const isCount = query.purpose === "senders";
  return {
    ...isCount
      ? { rows: [], after: () => Promise.resolve(undefined) }
      : await mergeRows(parts, query, [...missing].map(({ account }) => account)),
    senders: isCount ? mergeSenders(parts, query) : undefined,
    matched: {
      count: parts.reduce((sum, { found }) => sum + found.matched!.count, 0),
      set: parts.flatMap(({ found }) => found.matched!.set),
    },
    scope: `${parts[0]!.found.scope} In ${parts.map(({ account }) => account.address).join(" and ")}.`,
    gaps: [
      ...errors.map((error) => leftOut(error)),
      ...parts.filter(({ account }) => wasMissed(account, query)).map(({ account }) =>
        `${account.address} was left out of an earlier page. For its newer mail, start again without cursor.`
      ),
      ...parts.flatMap(({ account, found }) => found.gaps.map((gap) => `${account.address}: ${gap}`)),
    ],
  };
}
