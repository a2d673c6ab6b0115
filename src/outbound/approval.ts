import { ToolError } from "../support/errors.ts";
import type { Question } from "./question.ts";
import type { Concern } from "./types.ts";

/**
 * What came of a question. `no` is an answer that only a person gives, such as an unticked box. `dismissed` is a
 * decline, a cancel or an empty form, which some clients answer by themselves without showing anything.
 */
export type Answer = "yes" | "no" | "dismissed" | "cannot_ask";

/**
 * Asks the person a yes-or-no question, which is worded only if it is shown. A yes holds only for the thing that
 * `binding` identifies. It may end the call by throwing, and the call is then made again with the answer.
 */
export type Ask = (binding: string, question: () => Promise<Question>) => Promise<Answer>;

/** The words of a refusal that depend on what was asked about. */
const WORDS = {
  mail: {
    nothing: "Nothing was sent.",
    verb: "send",
    wayOut: "repeat the call with draft: true, which saves a draft for the user to send",
    settings: "The operator decides when to ask: to send unattended, they name the recipients in " +
      "POSTERN_ALLOWED_RECIPIENTS, or set POSTERN_CONFIRM=risky.",
  },
  change: {
    nothing: "Nothing was changed.",
    verb: "do",
    wayOut: "leave it for them to do in their own mail program or dashboard",
    settings: "To let this run unattended, the operator sets POSTERN_CONFIRM=never.",
  },
};
const DRAFT_CAVEAT = "A draft may not hold remote content or such a header, so take that out first.";

/** The error for a mail or a change that was not approved. */
export function notApproved(about: Question["about"], answer: Exclude<Answer, "yes">, concerns: Concern[]): ToolError {
  const { nothing, verb, wayOut, settings } = WORDS[about];
  const stop = `Do not ${verb} it another way.`;
  const [message, fix] = {
    no: [`The person did not approve this ${about}.`, `${stop} Ask the user what they want.`],
    dismissed: [
      "The client gave no approval. It may have turned the question down without showing it to anyone.",
      `${stop} Ask the user whether they saw the question. If they did not, ${wayOut}.`,
    ],
    cannot_ask: [
      `This ${about} needs a person's approval, and this client cannot ask for it.`,
      `Tell the user, and ${wayOut}.`,
    ],
  }[answer];
  // A remedy is worth naming only where following it leaves nothing to ask about.
  const canAvoidAsking = answer === "cannot_ask" && concerns.length > 0 && concerns.every(({ remedy }) => remedy);
  const remedies = canAvoidAsking ? [...new Set(concerns.map(({ remedy }) => remedy)), "Or else:"] : [];
  const caveats = concerns.some(({ barsDraft }) => barsDraft) ? [DRAFT_CAVEAT] : [];
  return new ToolError({
    code: "blocked_by_policy",
    message: `${message} ${nothing}`,
    why: concerns.map(({ text }) => text).join(" "),
    fix: [...remedies, fix, ...answer === "no" ? [] : [...caveats, settings]].join(" "),
  });
}
