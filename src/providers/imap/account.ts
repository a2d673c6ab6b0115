import { expected, integer, listOf, oneOf, type Parser, readSetting, SettingError } from "../../config/parsers.ts";
import { type Secret, secret } from "../../config/secret.ts";
import { bareAddress } from "../../support/address.ts";

/** A mail server. Nothing is ever sent to it in the clear. */
export interface Endpoint {
  /** A name or an address, without brackets. */
  host: string;
  /** The port. */
  port: number;
  /** Whether TLS starts with the connection, or through a required STARTTLS. */
  tls: "implicit" | "starttls";
}

/** A person's own mailbox. */
export interface Account {
  /** The account's address. */
  address: string;
  /** The name that mail is sent under. */
  name?: string;
  /** Other addresses that it may send from. */
  aliases: readonly string[];
  /** The login name. */
  login: string;
  /** Absent for a command that does not log in. */
  password?: Secret;
  /** Where mail is read. */
  imap: Endpoint;
  /** Where mail is sent. Absent only when the settings let nothing be sent. */
  smtp?: Endpoint;
  /** Time allowed for one IMAP or SMTP exchange. */
  timeoutMs: number;
  /** A PEM file to trust for the two hosts. */
  caFile?: string;
  /** Whether Postern files the Sent copy. */
  saveSent: "auto" | "true" | "false";
  /** The server whose topmost `Authentication-Results` is trusted. */
  authservId?: string;
  /** What callers send over HTTP. */
  httpToken?: Secret;
}

/** Every variable that {@linkcode readAccount} reads. */
export const ACCOUNT_VARIABLES = [
  "POSTERN_ACCOUNT",
  "POSTERN_PASSWORD",
  "POSTERN_LOGIN",
  "POSTERN_IMAP_URL",
  "POSTERN_SMTP_URL",
  "POSTERN_TIMEOUT_MS",
  "POSTERN_ALIASES",
  "POSTERN_CA_FILE",
  "POSTERN_SAVE_SENT",
  "POSTERN_AUTHSERV_ID",
  "POSTERN_HTTP_TOKEN",
] as const;

function address(value: string): string {
  return bareAddress(value) ?? expected("a mail address", value);
}

function endpoint(scheme: string, implicitPort: number, startTlsPort: number): Parser<Endpoint> {
  return (value) => {
    const url = URL.parse(value);
    if (url?.protocol === `${scheme}s:`) {
      return { host: url.hostname, port: +url.port || implicitPort, tls: "implicit" };
    }
    if (url?.protocol === `${scheme}:`) return { host: url.hostname, port: +url.port || startTlsPort, tls: "starttls" };
    return expected(`${scheme}s://host[:port], or ${scheme}://host[:port] for STARTTLS`);
  };
}

/** The own mailbox that the variables describe, or undefined when they name none. */
export function readAccount(env: Readonly<Record<string, string | undefined>>, canSend: boolean): Account | undefined {
  const read = <T>(name: typeof ACCOUNT_VARIABLES[number], parse: Parser<T>): T | undefined =>
    readSetting(name, env[name], parse);
  const own = read("POSTERN_ACCOUNT", address);
  if (!own) return undefined;
  const imap = read("POSTERN_IMAP_URL", endpoint("imap", 993, 143));
  const smtp = read("POSTERN_SMTP_URL", endpoint("smtp", 465, 587));
  if (!imap || (canSend && !smtp)) throw new SettingError("POSTERN_IMAP_URL and POSTERN_SMTP_URL must be set.");
  return {
    address: own,
    aliases: read("POSTERN_ALIASES", listOf(address)) ?? [],
    login: read("POSTERN_LOGIN", String) ?? own,
    password: secret(read("POSTERN_PASSWORD", String)),
    imap,
    smtp: canSend ? smtp : undefined,
    timeoutMs: read("POSTERN_TIMEOUT_MS", integer(1000, 600_000)) ?? 30_000,
    caFile: read("POSTERN_CA_FILE", String),
    saveSent: read("POSTERN_SAVE_SENT", oneOf(["auto", "true", "false"] as const)) ?? "auto",
    authservId: read("POSTERN_AUTHSERV_ID", String),
    httpToken: secret(read("POSTERN_HTTP_TOKEN", String)),
  };
}
