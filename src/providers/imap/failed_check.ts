import type { Finding } from "../../backend/provider.ts";
import { unwrapped } from "../../config/parsers.ts";
import type { ErrorDetails } from "../../support/errors.ts";
import type { Account } from "../../config/account.ts";
import { withTwinNames } from "../../config/twins.ts";

const WRAPPED_PASSWORD = "POSTERN_PASSWORD has spaces or quotes around it, which count as part of it.";

/** An error's `fix` speaks to a model about the user. Here it is the user who reads. */
function adviceOn(subject: string, { code, fix }: ErrorDetails, { password }: Account): string {
  if ((code === "timeout" || code === "network_error") && fix.includes("Try again")) {
    const scheme = subject === "SMTP" ? "smtp" : "imap";
    return `Check the host and port in POSTERN_${scheme.toUpperCase()}_URL, and that its scheme suits the port: ` +
      `${scheme}s:// for TLS, ${scheme}:// for STARTTLS.`;
  }
  const direct = fix.replace(
    /(?:tell|ask) the user (?:to|that) (\w)/i,
    (words, first: string) => /^[A-Z]/.test(words) ? first.toUpperCase() : first,
  ).replace(", and to ", ", and ").replace(" Until then, do not try again.", "");
  const isWrapped = code === "unauthorized" && password && unwrapped(password()) !== password();
  return isWrapped ? `${WRAPPED_PASSWORD} ${direct}` : direct;
}

/** What `doctor` prints for a check that ended in an error. */
export function failedCheck(subject: string, details: ErrorDetails, account: Account): Finding {
  const advice = withTwinNames(adviceOn(subject, details, account), account.number);
  const text = `${details.message.replace(/\.$/, "")}. Fix: ${advice}`;
  return { verdict: "FAIL", subject, text };
}
