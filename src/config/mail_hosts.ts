import { isLoopback } from "../support/hostname.ts";
import type { Endpoint } from "./endpoint.ts";

/** What is known of a mail provider from its own documentation and from other clients' reports. */
export interface MailHost {
  name: string;
  /** Matches the domains of its own addresses. */
  domains: RegExp;
  imap: Endpoint;
  smtp: Endpoint;
  /** What it takes in place of the account's own password, and where to get that. */
  password: string;
  /** It shows app passwords in groups of four, and the spaces are no part of them. */
  spacesPasswords?: boolean;
  /** IMAP logs in with the part before the @, and SMTP with the whole address. */
  shortImapLogin?: boolean;
  /** It files every mail that SMTP accepts in Sent. */
  filesSent?: boolean;
  /** Its name in `Authentication-Results`, where that is the same on every mail. */
  authservId?: string;
}

function servers(imap: string, smtp: string): Pick<MailHost, "imap" | "smtp"> {
  return { imap: { host: imap, port: 993, tls: "implicit" }, smtp: { host: smtp, port: 465, tls: "implicit" } };
}

const MAIL_HOSTS: MailHost[] = [{
  name: "Gmail",
  domains: /^(?:gmail|googlemail)\.com$/,
  ...servers("imap.gmail.com", "smtp.gmail.com"),
  password: "an app password: turn on 2-Step Verification, then make one at https://myaccount.google.com/apppasswords",
  spacesPasswords: true,
  filesSent: true,
  authservId: "mx.google.com",
}, {
  name: "iCloud",
  domains: /^(?:icloud|me|mac)\.com$/,
  imap: { host: "imap.mail.me.com", port: 993, tls: "implicit" },
  smtp: { host: "smtp.mail.me.com", port: 587, tls: "starttls" },
  password: "an app-specific password: make one at https://account.apple.com, under Sign-In and Security",
  shortImapLogin: true,
}, {
  name: "Yahoo",
  domains: /^(?:(?:yahoo|ymail|rocketmail)\.com|yahoo\.(?:ca|de|es|fr|ie|in|it|co\.(?:in|uk)|com\.(?:ar|au|br|mx)))$/,
  ...servers("imap.mail.yahoo.com", "smtp.mail.yahoo.com"),
  password: "an app password: make one under Account Security",
  spacesPasswords: true,
}, {
  name: "AOL",
  domains: /^(?:aol|aim)\.com$/,
  ...servers("imap.aol.com", "smtp.aol.com"),
  password: "an app password: make one under Account Security",
  spacesPasswords: true,
}, {
  name: "Fastmail",
  domains: /^fastmail\.(?:com|fm)$/,
  ...servers("imap.fastmail.com", "smtp.fastmail.com"),
  password: "an app password: make one under Settings, Privacy & Security",
  spacesPasswords: true,
}, {
  name: "Zoho",
  domains: /^zoho(?:mail)?\.com$/,
  ...servers("imap.zoho.com", "smtp.zoho.com"),
  password: "IMAP switched on in its settings, and an application-specific password where two-factor sign-in is on",
}, {
  name: "GMX",
  domains: /^gmx\.(?:net|de|at|ch)$/,
  ...servers("imap.gmx.net", "mail.gmx.net"),
  password: "IMAP switched on in its settings, and an application-specific password where two-factor sign-in is on",
  authservId: "gmx.net",
}, {
  name: "Yandex",
  domains: /^(?:yandex\.(?:com|ru|by|kz)|ya\.ru)$/,
  ...servers("imap.yandex.com", "smtp.yandex.com"),
  password: "IMAP switched on in its settings, and an app password: make one in Yandex ID, under Security",
}, {
  name: "Mail.ru",
  domains: /^(?:mail|inbox|list|bk)\.ru$/,
  ...servers("imap.mail.ru", "smtp.mail.ru"),
  password: "a password for external applications: make one in its security settings",
}, {
  name: "QQ Mail",
  domains: /^(?:qq|foxmail)\.com$/,
  ...servers("imap.qq.com", "smtp.qq.com"),
  password: "the authorization code that it shows when IMAP is switched on in its settings",
}, {
  name: "163 Mail",
  domains: /^163\.com$/,
  ...servers("imap.163.com", "smtp.163.com"),
  password: "the authorization code that it shows when IMAP is switched on in its settings",
}, {
  name: "Proton Mail",
  domains: /^(?:proton\.me|pm\.me|protonmail\.(?:com|ch))$/,
  imap: { host: "127.0.0.1", port: 1143, tls: "starttls" },
  smtp: { host: "127.0.0.1", port: 1025, tls: "starttls" },
  password: "the password that Proton Mail Bridge shows for the account",
  filesSent: true,
}];

const MICROSOFT_DOMAINS = /^(?:(?:outlook|hotmail|live|msn)\.(?:com|(?:com?\.)?[a-z]{2})|.+\.onmicrosoft\.com)$/;
const MICROSOFT_HOSTS = /\.(?:office365|office|outlook)\.com$/;

/** The provider that gives out addresses at `domain`. */
export function mailHostOf(domain: string): MailHost | undefined {
  return MAIL_HOSTS.find(({ domains }) => domains.test(domain));
}

/** The provider that runs this IMAP server, for its own addresses or a customer's domain. */
export function mailHostAt({ host, port }: Endpoint): MailHost | undefined {
  return MAIL_HOSTS.find(({ imap }) => imap.host === host && (imap.port === port || !isLoopback(host)));
}

/** Whether the mailbox is Microsoft's: by its IMAP server where one is named, or else by its domain. */
export function isMicrosoft(domain: string, imap: Endpoint | undefined): boolean {
  return imap ? MICROSOFT_HOSTS.test(imap.host) : MICROSOFT_DOMAINS.test(domain);
}

/** The `fix` for a refused login. */
export function loginAdvice({ imap }: { imap: Endpoint }): string {
  const provider = mailHostAt(imap);
  return provider
    ? `Ask the user to check POSTERN_PASSWORD. ${provider.name} wants ${provider.password}.`
    : "Ask the user to check POSTERN_PASSWORD, and POSTERN_LOGIN if the login name is not the address. " +
      "Many providers want an app password in place of the account's own.";
}
