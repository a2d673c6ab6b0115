// How an account signs in by OAuth at its provider. The OAuth that clients use to reach Postern is in oauth.ts.
import type { Endpoint } from "./endpoint.ts";
import { isMicrosoft, isPersonalMicrosoft, mailHostAt } from "./mail_hosts.ts";
import { SettingError } from "./parsers.ts";
import { type Secret, secret } from "./secret.ts";
import { type Env, valueOf } from "./settings.ts";

/** A registration at an issuer of tokens, and what is asked of it. */
export interface SignIn {
  issuer: "Microsoft" | "Google" | "other";
  clientId: string;
  clientSecret?: Secret;
  authorizeUrl: string;
  tokenUrl: string;
  /** Absent where the issuer gives no device code for mail. */
  deviceUrl?: string;
  /** For IMAP and SMTP, with spaces between them. */
  scopes: string;
}

/** The registration for people who bring none. Postern has none of its own, and a distributor's goes here. */
const MICROSOFT_CLIENT_ID: string | undefined = undefined;

/** Where every Microsoft mailbox is read. */
export const MICROSOFT_IMAP: Endpoint = { host: "outlook.office365.com", port: 993, tls: "implicit" };
/** Where it sends, unless an SMTP server is named. */
export const MICROSOFT_GRAPH = "https://graph.microsoft.com";

const GOOGLE = {
  authorizeUrl: "https://accounts.google.com/o/oauth2/auth",
  tokenUrl: "https://oauth2.googleapis.com/token",
  scopes: "https://mail.google.com/",
};

function atMicrosoft(env: Env, domain: string, usesSmtp: boolean): Partial<SignIn> {
  // Not "common": a personal account's refresh token from there fails at its first use.
  const tenant = valueOf("POSTERN_TENANT", env) ?? (isPersonalMicrosoft(domain) ? "consumers" : "organizations");
  const base = `https://login.microsoftonline.com/${tenant}/oauth2/v2.0`;
  const rights = ["IMAP.AccessAsUser.All", ...usesSmtp ? ["SMTP.Send"] : []];
  return {
    authorizeUrl: `${base}/authorize`,
    tokenUrl: `${base}/token`,
    deviceUrl: `${base}/devicecode`,
    scopes: ["offline_access", ...rights.map((right) => `https://outlook.office.com/${right}`)].join(" "),
  };
}

/** How the account signs in by OAuth, or undefined when it uses a password. */
export function readSignIn(env: Env, domain: string, imap: Endpoint, usesSmtp: boolean): SignIn | undefined {
  const needsOAuth = isMicrosoft(domain, imap);
  const clientId = valueOf("POSTERN_CLIENT_ID", env) ?? (needsOAuth ? MICROSOFT_CLIENT_ID : undefined);
  if (needsOAuth && !clientId) {
    throw new SettingError(
      "POSTERN_CLIENT_ID must be set: Microsoft lets programs in only through OAuth, so no password can work. " +
        "docs/sign-in.md has the steps for getting one. Then run login.",
    );
  }
  if (!clientId) return undefined;
  const isGoogle = mailHostAt(imap)?.name === "Gmail";
  const issuer = needsOAuth || valueOf("POSTERN_GRAPH_URL", env) ? "Microsoft" : isGoogle ? "Google" : "other";
  const usual: Partial<SignIn> = { Microsoft: atMicrosoft(env, domain, usesSmtp), Google: GOOGLE, other: {} }[issuer];
  const authorizeUrl = valueOf("POSTERN_AUTHORIZE_URL", env) ?? usual.authorizeUrl;
  const tokenUrl = valueOf("POSTERN_TOKEN_URL", env) ?? usual.tokenUrl;
  const scopes = valueOf("POSTERN_SCOPES", env) ?? usual.scopes;
  if (!authorizeUrl || !tokenUrl || !scopes) {
    throw new SettingError(
      "POSTERN_AUTHORIZE_URL, POSTERN_TOKEN_URL and POSTERN_SCOPES must all be set with POSTERN_CLIENT_ID, since " +
        `${imap.host} is neither Microsoft's nor Google's.`,
    );
  }
  const deviceUrl = valueOf("POSTERN_DEVICE_URL", env) ?? (tokenUrl === usual.tokenUrl ? usual.deviceUrl : undefined);
  const clientSecret = secret(valueOf("POSTERN_CLIENT_SECRET", env));
  return { issuer, clientId, clientSecret, authorizeUrl, tokenUrl, deviceUrl, scopes };
}

/** What sending through Graph asks for. A token is for one resource only, so it cannot share IMAP's. */
export function graphScopes(graphUrl: string): string {
  return `offline_access ${graphUrl}/Mail.Send`;
}
