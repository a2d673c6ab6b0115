import { holdsCode } from "./codes.ts";
import { holdsLink } from "./links.ts";
import { Passage } from "./passage.ts";
import { holdsPassword } from "./passwords.ts";

/**
 * Whether the text holds something that opens an account: a one-time code, a temporary password, or a link that resets
 * a password or signs in. `body` is shaped Markdown, or "" when only the subject was shown.
 */
export function holdsSignInSecret(mail: { subject: string; body: string }): boolean {
  const subject = new Passage(mail.subject);
  const body = new Passage(mail.body);
  return holdsCode(subject, body) || holdsPassword(subject, body) || holdsLink(subject, body);
}
