import type SMTPConnection from "nodemailer/lib/smtp-connection";
import { type Account, smtpLogin } from "../../../config/account.ts";

type Login = Parameters<SMTPConnection["login"]>[0];

/** The account's credential as nodemailer takes it. */
export function loginOf(account: Account): Login {
  const user = smtpLogin(account);
  const { password, accessToken } = account.credential?.() ?? {};
  if (!accessToken) return { user, pass: password };
  const oauth2 = {
    // nodemailer asks again after a refusal. A new token needs the lock, so that is left to the next connection.
    getToken: (_renew: boolean, done: (error: null, token: string) => void): void => done(null, accessToken),
    buildXOAuth2Token: (token: string): string =>
      new TextEncoder().encode(`user=${user}\x01auth=Bearer ${token}\x01\x01`).toBase64(),
  };
  return { method: "XOAUTH2", user, oauth2 } as Login;
}
