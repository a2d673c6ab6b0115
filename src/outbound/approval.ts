import { ToolError } from "../support/errors.ts";
import type { Concern } from "./types.ts";

/**
 * What came of a question. `no` is a form that came back with the box unticked, which takes a person. `dismissed` is
 * a decline or a cancel, which some clients answer by themselves without showing anything.
 */
export type Answer = "yes" | "no" | "dismissed" | "cannot_ask";

/** Asks the person a yes-or-no question. A yes holds only for the thing that `binding` identifies. */
export type Ask = (question: string, binding: string) => Promise<Answer>;

const SAVE_A_DRAFT = "repeat the call with draft: true, which saves a draft for the user to send";
const DRAFT_CAVEAT = "Take the remote content out first: a draft may not hold it.";
const SETTINGS = "The operator decides when to ask, with POSTERN_CONFIRM and POSTERN_ALLOWED_RECIPIENTS.";

const REFUSALS: Record<Exclude<Answer, "yes">, { message: string; fix: string }> = {
  no: {
    message: "The person did not approve this mail.",
    fix: "Do not send it another way. Ask the user what they want.",
  },
  dismissed: {
    message: "The client gave no approval. It may have turned the question down without showing it to anyone.",
    fix: `Do not send it another way. Ask the user whether they saw the question. If they did not, ${SAVE_A_DRAFT}.`,
  },
  cannot_ask: {
    message: "This mail needs a person's approval, and this client cannot ask for it.",
    fix: `Tell the user, and ${SAVE_A_DRAFT}.`,
  },
};

/** The error for a mail that was not approved. */
export function notApproved(answer: Exclude<Answer, "yes">, concerns: Concern[]): ToolError {
  const { message, fix } = REFUSALS[answer];
  // A remedy is worth naming only where following it leaves nothing to ask about.
  const canAvoidAsking = answer === "cannot_ask" && concerns.length > 0 && concerns.every(({ remedy }) => remedy);
  const remedies = canAvoidAsking ? [...new Set(concerns.map(({ remedy }) => remedy)), "Or else:"] : [];
  const caveats = answer !== "no" && concerns.some(({ barsDraft }) => barsDraft) ? [DRAFT_CAVEAT] : [];
  return new ToolError({
    code: "blocked_by_policy",
    message: `${message} Nothing was sent.`,
    why: concerns.map(({ text }) => text).join(" "),
    fix: [...remedies, fix, ...caveats, SETTINGS].join(" "),
  });
}
