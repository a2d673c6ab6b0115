import type { Finding } from "../../../backend/provider.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import type { Account, SendingAccount } from "../../../config/account.ts";
import { hostAndPort } from "../../../config/endpoint.ts";
import { failedCheck } from "../failed_check.ts";
import { withCredential } from "../sign_in/credential.ts";
import { NOTHING_SENT } from "./smtp_failures.ts";
import { openSubmission } from "./submit.ts";

async function checkSmtp(account: SendingAccount): Promise<string> {
  using submission = await openSubmission(account);
  const limit = submission.maxSize ? `; it takes mail of up to ${(submission.maxSize / 1e6).toFixed(1)} MB` : "";
  return `logged in to ${hostAndPort(account.smtp)}, and sent nothing${limit}`;
}

/** The right to send allows no request but a send, so a token is all that can be checked. */
async function checkGraph(account: Account): Promise<string> {
  const { GRAPH_LIMIT } = await import("./graph.ts");
  await withCredential(account, "graphUrl", () => Promise.resolve());
  return `has a token for ${account.graphUrl}, and sent nothing; it takes ${GRAPH_LIMIT}`;
}

/** Logs in to the SMTP server, or to Graph in its place, and leaves again without naming a sender or a recipient. */
export async function probeSmtp(account: Account): Promise<Finding> {
  const { smtp, graphUrl } = account;
  const subject = graphUrl ? "Graph" : "SMTP";
  if (!smtp && !graphUrl) return { verdict: "ok", subject, text: "not used, as these settings let nothing be sent" };
  const text = await attempt(smtp ? checkSmtp({ ...account, smtp }) : checkGraph(account));
  if (!(text instanceof ToolError)) return { verdict: "ok", subject, text };
  return failedCheck(subject, { ...text.details, fix: text.details.fix.replace(NOTHING_SENT, "") }, account);
}
