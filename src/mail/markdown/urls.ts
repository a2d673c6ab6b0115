import { removeInvisible } from "../../support/unicode.ts";

const MAX_URL_LENGTH = 80;
const SHORTENED_LENGTH = 48;
const URL_IN_TEXT = /https?:\/\/(?:[^\s<>"()[\]|`]|\([^\s<>"()[\]]{0,200}\)){1,100000}/gi;
/** Schemes that hand an address to another program. Any other must have a host, as an app's deep link does. */
const HOSTLESS_SCHEMES = /^(?:https?|mailto|tel|sms|geo|webcal|sip|xmpp)$/;
const UNSAFE_SCHEMES = /^(?:javascript|vbscript|data|blob|file|cid|about|view-source)$/;

/** The address that a link leads to, as a browser reads it. Undefined when it leads nowhere, or to code or data. */
export function linkTarget(href: string): string | undefined {
  const url = removeInvisible(href).replace(/[\t\n]/g, "").trim();
  if (url === "" || url.startsWith("#") || url.endsWith(":") && !url.includes("/")) return undefined;
  const scheme = /^([a-z][a-z0-9+.-]*):/i.exec(url)?.[1]?.toLowerCase();
  // Markdown decodes entities and backslashes in an address, which could spell a scheme.
  const isSafe = scheme === undefined
    ? !/^[^/?#]*[:&\\]/.test(url)
    : !UNSAFE_SCHEMES.test(scheme) && (HOSTLESS_SCHEMES.test(scheme) || url.startsWith("//", scheme.length + 1));
  return isSafe ? url.replace(/[\s<>]/g, encodeURIComponent) : undefined;
}

function isBalanced(text: string, open: string, close: string): boolean {
  let depth = 0;
  for (const character of text) {
    if (character === open) depth++;
    else if (character === close && --depth < 0) return false;
  }
  return depth === 0;
}

/** A link in Markdown. The target is always shown, so a label that names another host cannot pass for it. */
export function formatLink(label: string, url: string): string {
  const address = label.includes(".") && !label.includes("@") ? url.replace(/^https?:\/\//, "") : url;
  if ([url, address].some((each) => each === label || each === `${label}/`)) return url;
  if (`mailto:${label}` === url || `tel:${label.replace(/[ ().-]/g, "")}` === url.replace(/[().-]/g, "")) return label;
  const isPlain = isBalanced(label, "[", "]") && !label.includes("](") && !label.includes("\\");
  const target = isBalanced(url, "(", ")") && !url.endsWith("\\") ? url : `<${url}>`;
  return `[${isPlain ? label : label.replace(/[[\]\\]/g, "\\$&")}](${target})`;
}

function shorten(match: string): string {
  if (match.length <= MAX_URL_LENGTH) return match;
  const trailing = /[.,;:!?*_']{0,4}$/.exec(match.slice(-4))![0];
  const [, scheme, authority, rest] = /^(\w+:\/\/)([^/?#\\]*)(.*)$/s.exec(
    match.slice(0, match.length - trailing.length),
  )!;
  // The host stays whole. What stands before an "@" is not the host, however much it looks like one.
  const at = authority!.lastIndexOf("@");
  const origin = scheme + (at < 0 ? authority! : `…${authority!.slice(at)}`);
  const kept = rest!.slice(0, Math.max(1, SHORTENED_LENGTH - origin.length)).replace(/\(.*|[\ud800-\udbff]$/s, "");
  return origin + kept + (kept === rest ? "" : "…") + trailing;
}

/** Cuts each long URL in `text` down to its host and the start of its path, and marks the cut with "…". */
export function shortenUrls(text: string): string {
  return text.replace(URL_IN_TEXT, shorten);
}
