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
  /** Its name in `Authentication-Results`, or the domain that all its names are under. Only where it writes on top. */
  authservId?: string;
}

function servers(imap: string, smtp: string): Pick<MailHost, "imap" | "smtp"> {
  return { imap: { host: imap, port: 993, tls: "implicit" }, smtp: { host: smtp, port: 465, tls: "implicit" } };
}

const IMAP_SWITCHED_ON =
  "IMAP switched on in its settings, and an application-specific password where two-factor sign-in is on";
const AUTHORIZATION_CODE = "the authorization code that it shows when IMAP is switched on in its settings";

/** Zoho keeps an account in one region. Its `pro` hosts serve customers' own domains, and are reached only by name. */
function zohoAt(ending: string): MailHost[] {
  return ["", "pro"].map((kind) => ({
    name: "Zoho",
    domains: new RegExp(`^zoho(?:mail)?\\.${ending.replace(".", "\\.")}$`),
    ...servers(`imap${kind}.zoho.${ending}`, `smtp${kind}.zoho.${ending}`),
    password: IMAP_SWITCHED_ON,
    authservId: ending === "eu" ? "mx.zohomail.eu" : undefined,
  }));
}

/** A provider with one domain, whose servers are named after it. */
function atOwnDomain(name: string, domain: string, password: string): MailHost {
  const domains = new RegExp(`^${domain.replace(".", "\\.")}$`);
  return { name, domains, ...servers(`imap.${domain}`, `smtp.${domain}`), password };
}

const MAIL_HOSTS: MailHost[] = [
  {
    name: "Gmail",
    domains: /^(?:gmail|googlemail)\.com$/,
    ...servers("imap.gmail.com", "smtp.gmail.com"),
    password:
      "an app password: turn on 2-Step Verification, then make one at https://myaccount.google.com/apppasswords",
    spacesPasswords: true,
    filesSent: true,
    authservId: "mx.google.com",
  },
  {
    name: "iCloud",
    domains: /^(?:icloud|me|mac)\.com$/,
    imap: { host: "imap.mail.me.com", port: 993, tls: "implicit" },
    smtp: { host: "smtp.mail.me.com", port: 587, tls: "starttls" },
    password: "an app-specific password: make one at https://account.apple.com, under Sign-In and Security",
    shortImapLogin: true,
    authservId: "icloud.com",
  },
  {
    name: "Yahoo",
    domains:
      /^(?:(?:yahoo|myyahoo|ymail|rocketmail)\.com|cox\.net|yahoo\.(?:ca|de|es|fr|ie|in|it|se|co\.(?:in|nz|uk)|com\.(?:ar|au|br|mx)))$/,
    ...servers("imap.mail.yahoo.com", "smtp.mail.yahoo.com"),
    password: "an app password: make one under Account Security",
    spacesPasswords: true,
    authservId: "yahoo.com",
  },
  {
    name: "AOL",
    domains:
      /^(?:(?:aol|aim|cs|compuserve|netscape|wmconnect)\.com|(?:verizon|netscape)\.net|aol\.(?:de|es|fr|it|se|co\.(?:nz|uk)|com\.(?:ar|au|br|mx)))$/,
    ...servers("imap.aol.com", "smtp.aol.com"),
    password: "an app password: make one under Account Security",
    spacesPasswords: true,
    authservId: "yahoo.com",
  },
  {
    name: "AT&T",
    domains: /^(?:att|sbcglobal|bellsouth)\.net$/,
    ...servers("imap.mail.att.net", "outbound.att.net"),
    password: "a secure mail key: make one in the account's profile",
  },
  {
    name: "Fastmail",
    domains: /^fastmail\.(?:com|fm)$/,
    ...servers("imap.fastmail.com", "smtp.fastmail.com"),
    password: "an app password: make one under Settings, Privacy & Security",
    spacesPasswords: true,
    authservId: "messagingengine.com",
  },
  ...["com", "eu", "in", "jp", "com.au"].flatMap(zohoAt),
  {
    name: "GMX",
    domains: /^gmx\.(?:net|de|at|ch|eu|org|info|biz)$/,
    ...servers("imap.gmx.net", "mail.gmx.net"),
    password: IMAP_SWITCHED_ON,
    authservId: "gmx.net",
  },
  {
    name: "GMX",
    domains: /^gmx\.(?:com|us|co\.uk|fr|es)$/,
    ...servers("imap.gmx.com", "mail.gmx.com"),
    password: IMAP_SWITCHED_ON,
  },
  { ...atOwnDomain("WEB.DE", "web.de", IMAP_SWITCHED_ON), shortImapLogin: true },
  atOwnDomain("mail.com", "mail.com", IMAP_SWITCHED_ON),
  {
    name: "Yandex",
    domains: /^(?:yandex\.(?:com|ru|by|kz)|ya\.ru)$/,
    ...servers("imap.yandex.com", "smtp.yandex.com"),
    password: "IMAP switched on in its settings, and an app password: make one in Yandex ID, under Security",
  },
  {
    name: "Mail.ru",
    domains: /^(?:mail|inbox|list|bk)\.ru$/,
    ...servers("imap.mail.ru", "smtp.mail.ru"),
    password: "a password for external applications: make one in its security settings",
  },
  {
    name: "QQ Mail",
    domains: /^(?:qq|foxmail)\.com$/,
    ...servers("imap.qq.com", "smtp.qq.com"),
    password: AUTHORIZATION_CODE,
  },
  atOwnDomain("163 Mail", "163.com", AUTHORIZATION_CODE),
  atOwnDomain("126 Mail", "126.com", AUTHORIZATION_CODE),
  atOwnDomain("Yeah.net", "yeah.net", AUTHORIZATION_CODE),
  {
    name: "Proton Mail",
    domains: /^(?:proton\.me|pm\.me|protonmail\.(?:com|ch))$/,
    imap: { host: "127.0.0.1", port: 1143, tls: "starttls" },
    smtp: { host: "127.0.0.1", port: 1025, tls: "starttls" },
    password: "the password that Proton Mail Bridge shows for the account",
    filesSent: true,
  },
];

const MICROSOFT_DOMAINS =
  /^(?:(?:outlook|hotmail|live|msn)\.(?:com|(?:com?\.)?[a-z]{2})|windowslive\.com|.+\.onmicrosoft\.com)$/;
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

/** Whether Microsoft gives out addresses at `domain` to private people. */
export function isPersonalMicrosoft(domain: string): boolean {
  return MICROSOFT_DOMAINS.test(domain) && !domain.endsWith(".onmicrosoft.com");
}

/** What {@linkcode loginAdvice} needs to know of an account. */
interface Refused {
  address: string;
  imap: Endpoint;
  password?: unknown;
  signIn?: unknown;
}

/** The `fix` for a refused login. */
export function loginAdvice({ address, imap, password, signIn }: Refused): string {
  const again = `run Postern's login for ${address} again`;
  if (signIn) return `Ask the user to ${again}, and to sign in as that very account.`;
  const mend = password ? "check POSTERN_PASSWORD" : again;
  const provider = mailHostAt(imap);
  return provider
    ? `Ask the user to ${mend}. ${provider.name} wants ${provider.password}.`
    : `Ask the user to ${mend}, and to set POSTERN_LOGIN if the login name is not the address. ` +
      "Many providers want an app password in place of the account's own.";
}
