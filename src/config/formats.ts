// The forms of particular settings. Parsers that any setting can use are in parsers.ts.
import { type Address, bareAddress, breaksHeader } from "../support/address.ts";
import { asciiDomain, bracketed, domainOf, isLoopback } from "../support/hostname.ts";
import { expected, unwrapped } from "./parsers.ts";

const MIN_TOKEN_LENGTH = 32;

// Hosts end up in permission flags, where a comma or a star would widen the grant.
const PLAIN_HOST = /^(?:[a-z0-9_.-]+|\[[0-9a-f:.]+\])$/;

export function baseUrl(value: string): string {
  if (value.includes("@")) expected("an origin without a user name or password");
  const url = URL.parse(value);
  const isOrigin = url && /^https?:$/.test(url.protocol) && PLAIN_HOST.test(url.hostname) &&
    /^\/*$/.test(url.pathname + url.search + url.hash);
  return isOrigin ? url.origin : expected("an origin such as https://reloop.example.com, with no path", value);
}

export function bindAddress(value: string): string {
  const host = bracketed(value.toLowerCase());
  if (!PLAIN_HOST.test(host) || !URL.canParse(`http://${host}`)) expected("an address or name with no port", value);
  return host.replace(/^\[|\]$/g, "");
}

export function hostName(value: string): string {
  const host = URL.parse(value.includes("://") ? value : `http://${value}`)?.hostname ?? "";
  return PLAIN_HOST.test(host) ? host : expected("a comma list of host names", value);
}

export function origin(value: string): string {
  const hasScheme = value.includes("://");
  const url = URL.parse(hasScheme ? value : `http://${value}`);
  if (!url || !PLAIN_HOST.test(url.hostname)) expected("a comma list of origins such as https://app.example", value);
  return hasScheme ? `${url.protocol}//${url.host}` : url.host;
}

export function recipient(value: string): string {
  const domain = asciiDomain(domainOf(value));
  const local = value.slice(0, Math.max(0, value.lastIndexOf("@"))).toLowerCase();
  if (!domain || /[\s<>"@*]/.test(local)) expected("a comma list of plain addresses and domains", value);
  return local ? `${local}@${domain}` : domain;
}

export function namedAddress(value: string): Address {
  const [, typedName, bare = value] = /^([^<>]*)<([^<>]*)>$/.exec(value) ?? [];
  const address = bareAddress(bare.trim().replace(/^mailto:/i, ""));
  if (!address || breaksHeader(value)) expected("a mail address, or Name <address>", value);
  const name = unwrapped(typedName);
  return name ? { address, name } : { address };
}

export function oneLine(value: string): string {
  return breaksHeader(value) ? expected("one line of text") : value;
}

export function token(value: string): string {
  const isUsable = value.length >= MIN_TOKEN_LENGTH && /^[!-~]+$/.test(value);
  return isUsable ? value : expected(`${MIN_TOKEN_LENGTH} or more ASCII characters, with no spaces`);
}

/** Only a shell fills in `~` and variables. From a client's configuration they would name a folder called so. */
export function path(value: string): string {
  const isUnexpanded = /^(?:~|\$[{a-z]|%\w+%)/i.test(value);
  return isUnexpanded ? expected("a path that is written out, with no ~ or variable", value) : oneLine(value);
}

/** Deno cannot name a path with a comma, and a grant to write to its parent would be too wide. */
export function writablePath(value: string): string {
  return value.includes(",") ? expected("a path with no comma", value) : path(value);
}

export function timeZone(value: string): string {
  try {
    return Temporal.Now.zonedDateTimeISO(value.replaceAll(" ", "_")).timeZoneId;
  } catch {
    return expected("an IANA name such as America/Los_Angeles", value);
  }
}

/** Schemes that a browser runs or reads itself, where no client could be waiting. */
const NO_CLIENT_SCHEME = /^(?:javascript|vbscript|data|blob|file|about|ftp|wss?):$/;

// No message below quotes its value: a secret in the wrong variable, or a password in a URL, would reach the log.

function isInTheClear({ protocol, hostname }: URL): boolean {
  return protocol === "http:" && !isLoopback(hostname);
}

/** People paste the URL that they give to clients, so a final `/mcp` is taken off. */
export function publicOrigin(value: string): string {
  const url = URL.parse(value);
  const isOrigin = url && /^https?:\/\/[\w.:[\]-]+$/.test(url.origin) &&
    /^(?:\/mcp)?\/*$/.test(url.href.replace(url.origin, ""));
  if (!isOrigin) expected("an origin such as https://mail.example.com, with no path, query or user name");
  return isInTheClear(url) ? expected("https, unless it is a loopback address") : url.origin;
}

export function issuerUrl(value: string): string {
  const url = URL.parse(value);
  const isPlain = url && /^https?:$/.test(url.protocol) && PLAIN_HOST.test(url.hostname) &&
    !url.username && !url.password && !url.hash;
  return isPlain && !isInTheClear(url) ? url.href : expected("an https URL with no user name, or http on loopback");
}

export function tenant(value: string): string {
  return /^[a-z0-9][a-z0-9.-]*$/i.test(value)
    ? value
    : expected("a directory's id or domain, consumers or organizations");
}

export function scopes(value: string): string {
  return value.match(/[^\s,]+/g)?.join(" ") ?? expected("a list of scopes");
}

export function sealingSecret(value: string): string {
  if (value.length >= 32) return value;
  return expected("a comma list of secrets, each of 32 characters or more. Make one with: openssl rand -hex 32");
}

export function redirect(value: string): string {
  const url = URL.parse(value);
  const isExact = url?.host && !url.username && !url.password && !/[#*\s]/.test(value);
  if (isExact && !isInTheClear(url) && !NO_CLIENT_SCHEME.test(url.protocol)) return url.href;
  return expected("a comma list of whole redirect URIs: https or an app's own scheme, with no *, # or user name");
}

/** Text in which `\n` stands for a line break, since few places that hold a variable can hold a real one. */
export function lines(text: string): string {
  return text.replace(/(?:\\r)?\\n|\r\n?/g, "\n").trim();
}
