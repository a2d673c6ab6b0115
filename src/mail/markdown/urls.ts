import { removeInvisible } from "../../support/unicode.ts";
import { unwrap } from "./wrappers.ts";

const MAX_URL_LENGTH = 80;
const SHORTENED_LENGTH = 48;
const URL_IN_TEXT = /https?:\/\/(?:[^\s<>"()[\]|`]|\([^\s<>"()[\]]{0,200}\)){1,100000}/gi;
const LINK_TO_ITS_LABEL = /\[(https?:[^\s[\]]{1,80})\]\(\1\/?\)(?!\w)/g;
/** How Outlook writes a link in plain text. */
const URL_AND_ITS_REPEAT = /(https?:[^\s<>]{1,80}) ?<\1\/?>(?!\w)/g;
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
export function formatLink(label: string, url: string, asPlainText: boolean): string {
  const address = label.includes(".") && !label.includes("@") ? url.replace(/^https?:\/\//, "") : url;
  if ([url, address].some((each) => each === label || each === `${label}/`)) return url;
  if (`mailto:${label}` === url || `tel:${label.replace(/[ ().-]/g, "")}` === url.replace(/[().-]/g, "")) return label;
  if (asPlainText) return `${label} <${url.replace(/^(?:mailto|tel):/, "")}>`;
  const isPlain = isBalanced(label, "[", "]") && !label.includes("](") && !label.includes("\\");
  const target = isBalanced(url, "(", ")") && !url.endsWith("\\") ? url : `<${url}>`;
  return `[${isPlain ? label : label.replace(/[[\]\\]/g, "\\$&")}](${target})`;
}

function shorten(url: string): string {
  if (url.length <= MAX_URL_LENGTH) return url;
  const [, scheme, authority, rest] = /^(\w+:\/\/)([^/?#\\]*)(.*)$/s.exec(url)!;
  // The host stays whole. What stands before an "@" is not the host, however much it looks like one.
  const at = authority!.lastIndexOf("@");
  const origin = scheme + (at < 0 ? authority! : `…${authority!.slice(at)}`);
  const kept = rest!.slice(0, Math.max(1, SHORTENED_LENGTH - origin.length)).replace(/\(.*|[\ud800-\udbff]$/s, "");
  return origin + kept + (kept === rest ? "" : "…");
}

/**
 * Replaces each wrapped URL in `text` with its destination, and cuts each long one down to its host and the start of
 * its path, marking the cut with "…".
 */
export function shortenUrls(text: string): string {
  const shortened = text.replace(URL_IN_TEXT, (match) => {
    const punctuation = /[.,;:!?*_']{0,4}$/.exec(match.slice(-4))![0];
    return shorten(unwrap(match.slice(0, match.length - punctuation.length))) + punctuation;
  });
  // A filter wraps a link's target and not its label, so the two may be the same again now.
  return shortened.replace(LINK_TO_ITS_LABEL, "$1").replace(URL_AND_ITS_REPEAT, "$1");
}
