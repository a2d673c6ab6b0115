import type { Finding } from "../../../backend/provider.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import type { Account } from "../../../config/account.ts";
import { hostAndPort } from "../../../config/endpoint.ts";
import { failedCheck } from "../failed_check.ts";
import { Submission } from "./smtp.ts";
import { NOTHING_SENT } from "./smtp_failures.ts";

/** Logs in to the SMTP server for `doctor`, and leaves again without naming a sender or a recipient. */
export async function probeSmtp(account: Account): Promise<Finding> {
  const { smtp } = account;
  if (!smtp) return { verdict: "ok", subject: "SMTP", text: "not used, as these settings let nothing be sent" };
  using submission = new Submission({ ...account, smtp });
  const outcome = await attempt(submission.logIn());
  if (outcome instanceof ToolError) {
    const { details } = outcome;
    return failedCheck("SMTP", { ...details, fix: details.fix.replace(NOTHING_SENT, "") }, account);
  }
  const limit = submission.maxSize ? `; it takes mail of up to ${(submission.maxSize / 1e6).toFixed(1)} MB` : "";
  return { verdict: "ok", subject: "SMTP", text: `logged in to ${hostAndPort(smtp)}, and sent nothing${limit}` };
}
