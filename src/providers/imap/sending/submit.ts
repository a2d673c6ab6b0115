import { SendError } from "../../../backend/sending.ts";
import type { SendingAccount } from "../../../config/account.ts";
import { ToolError } from "../../../support/errors.ts";
import { withCredential } from "../sign_in/credential.ts";
import { Submission } from "./smtp.ts";
import { NOTHING_SENT } from "./smtp_failures.ts";

/** Throws the failure to get a credential as a send that did not happen. */
export function asUnsent(error: unknown): never {
  if (error instanceof SendError || !(error instanceof ToolError)) throw error;
  throw new SendError({ ...error.details, fix: NOTHING_SENT + error.details.fix }, "not_sent");
}

/** A connection to the SMTP server that is logged in. */
export function openSubmission(account: SendingAccount): Promise<Submission> {
  return withCredential(account, "smtp", async (ready) => {
    const submission = new Submission({ ...ready, smtp: account.smtp });
    try {
      await submission.logIn();
      return submission;
    } catch (error) {
      submission[Symbol.dispose]();
      throw error;
    }
  }).catch(asUnsent);
}
