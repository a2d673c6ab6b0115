// What an issuer's refusal means, in a sentence that a person can act on.
import type { Account } from "../../../config/account.ts";
import { withTwinNames } from "../../../config/twins.ts";
import { redactSecrets } from "../../../support/redaction.ts";
import { safely } from "../session/failures.ts";

/** By the number after "AADSTS" in Microsoft's description. */
const MICROSOFT: [codes: number[], meaning: string][] = [
  [[65001, 90094, 90095], "The registration lacks consent, which in most organizations only an administrator can give"],
  [[65004], "Consent was declined"],
  [[700016], "POSTERN_CLIENT_ID is wrong, or its registration does not admit this kind of account"],
  [[7000218], 'The registration is not a public client. Switch on "Allow public client flows" in it'],
  [[50011], "The registration lacks the redirect http://localhost, under Mobile and desktop applications"],
  [[50194, 90002, 50059], "POSTERN_TENANT must be the Directory (tenant) ID that the registration shows"],
  [[50020], "The account that signed in is not of this tenant. Check POSTERN_TENANT"],
  [[530035], "The organization's security defaults block this sign-in. They always block --device-code"],
  [[53003], "The organization's Conditional Access blocks this sign-in, and only an administrator can change that"],
  [[50076, 50078, 50079], "The organization wants a second factor for this sign-in"],
  [[70008, 700082, 70043], "The sign-in has expired"],
  [[50173], "The sign-in was revoked, as happens when the password is changed"],
];

/** By the error codes of RFC 6749 and RFC 8628. */
const STANDARD = new Map([
  ["invalid_grant", "The sign-in has expired or was revoked"],
  ["invalid_client", "POSTERN_CLIENT_ID or POSTERN_CLIENT_SECRET is wrong"],
  ["unauthorized_client", "The registration does not allow this way of signing in"],
  ["invalid_scope", "The registration does not allow these scopes. Check POSTERN_SCOPES"],
  ["access_denied", "The sign-in was declined"],
  ["expired_token", "The code expired before it was entered"],
]);

/** An issuer may quote the request in its description, so that loses each of the `secrets` that were sent. */
export function explainRefusal(account: Account, code: string, description: string, secrets: string[]): string {
  const number = /\bAADSTS(\d+)/.exec(description)?.[1];
  const [, known] = MICROSOFT.find(([codes]) => codes.includes(Number(number))) ?? [];
  if (known) return withTwinNames(`${known} (AADSTS${number}).`, account.number);
  const spellings = secrets.flatMap((one) => [one, new URLSearchParams({ "": one }).toString().slice(1)]);
  const said = safely(redactSecrets(description ? `${code}: ${description}` : code, spellings), account);
  return `${withTwinNames(STANDARD.get(code) ?? "The sign-in was refused", account.number)} (${said}).`;
}
