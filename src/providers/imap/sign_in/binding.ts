import type { Account } from "../../../config/account.ts";
import { hostAndPort } from "../../../config/endpoint.ts";
import type { Binding } from "../../../store/logins.ts";

/** What a secret is wanted for. */
export type Use = "imap" | "smtp" | "graphUrl";

const WORDS: Record<keyof Binding, string> = {
  login: "login name",
  imap: "IMAP server",
  smtp: "SMTP server",
  graphUrl: "Graph server",
  tokenUrl: "token URL",
  clientId: "client id",
};

/** Where these settings would send a secret. */
export function bindingOf({ login, imap, smtp, graphUrl, signIn }: Account): Binding {
  const { tokenUrl, clientId } = signIn ?? {};
  return { login, imap: hostAndPort(imap), smtp: smtp && hostAndPort(smtp), graphUrl, tokenUrl, clientId };
}

/** A sentence on why a stored secret may not serve the account for these uses, or undefined when it may. */
export function breachOf(boundTo: Binding, account: Account, ...uses: Use[]): string | undefined {
  const asked = bindingOf(account);
  const parts = ["login", "imap", "tokenUrl", "clientId", ...uses.filter((use) => asked[use])] as const;
  // People type an address with and without capitals, and it is the usual login name.
  const part = parts.find((part) =>
    part === "login" ? asked.login.toLowerCase() !== boundTo.login.toLowerCase() : asked[part] !== boundTo[part]
  );
  if (!part) return undefined;
  const kept = boundTo[part]
    ? `the ${WORDS[part]} ${boundTo[part]}`
    : `no ${WORDS[part]}${part === "smtp" && !boundTo.graphUrl ? ", as under --drafts-only" : ""}`;
  return `${account.address} was logged in with ${kept}, but the settings name ${asked[part] ?? "none"}.`;
}
