// As much of IMAP's grammar as it takes to change what imapflow sends, and what it is told.
import { Buffer } from "node:buffer";
import type { Ask, Reply } from "../proxy.ts";

export const SEARCH = /^(?:UID )?SEARCH /;
/** A search key that no mail meets. */
export const NOTHING = "NOT ALL";

/** The words of a command: how each is written, and what it says. */
export function wordsOf(command: string) {
  const words: { written: string; value: string }[] = [];
  const word = /\{(\d+)\+?\}\r\n|"((?:\\.|[^"\\])*)"|[()]|[^\s()]+/g;
  for (let match; (match = word.exec(command));) {
    const [written, size, quoted] = match;
    const literal = size && command.slice(word.lastIndex, word.lastIndex += Number(size));
    words.push({ written: written + (literal ?? ""), value: literal ?? quoted?.replace(/\\(.)/g, "$1") ?? written });
  }
  return words;
}

/** A search with each key for text replaced by what `change` gives for it, if anything. `where` is a header or BODY. */
export function withTextKeys(command: string, change: (where: string, text: string) => string | undefined) {
  const [words, kept] = [wordsOf(command), [] as string[]];
  while (words.length > 0) {
    const { written } = words[0]!;
    const length = written === "HEADER" ? 3 : /^(?:FROM|TO|CC|BCC|SUBJECT|BODY|TEXT|X-GM-\w+)$/.test(written) ? 2 : 1;
    const key = words.splice(0, length);
    const changed = length > 1 ? change(key.at(-2)!.value.toUpperCase(), key.at(-1)!.value) : undefined;
    kept.push(changed ?? key.map(({ written }) => written).join(" "));
  }
  return kept.join(" ").replaceAll("( ", "(").replaceAll(" )", ")");
}

/** The search key that just these mails meet. */
export function only(uids: number[]) {
  return uids.length > 0 ? `UID ${uids}` : NOTHING;
}

/** The UIDs in the answer to a UID SEARCH, on a server that does not announce ESEARCH. */
export function hitsIn(reply: Reply) {
  return reply.flatMap((response) => response.startsWith("* SEARCH") ? response.match(/\d+/g) ?? [] : []).map(Number);
}

export function uidIn(response: string) {
  return Number(/^\* \d+ FETCH .*?\bUID (\d+)/.exec(response)?.[1]);
}

/** Each mail of the open folder as it is stored. */
export async function storedMail(ask: Ask) {
  return (await ask("UID FETCH 1:* (UID BODY.PEEK[])")).filter(uidIn).map((response) => {
    const raw = response.slice(response.indexOf("\r\n") + 2, response.lastIndexOf(")"));
    const end = raw.indexOf("\r\n\r\n");
    return { uid: uidIn(response), raw, head: raw.slice(0, end), body: raw.slice(end + 4) };
  });
}

/** A reply to FETCH with each mail's header lines changed. `section` is such as `HEADER` or `HEADER.FIELDS (FROM)`. */
export function withHeaders(reply: Reply, change: (lines: string, section: string) => string) {
  return reply.map((response) => {
    const match = /BODY\[(HEADER[^\]]*)\] \{(\d+)\}\r\n/.exec(response);
    if (!match) return response;
    const [start, end] = [match.index + match[0].length, match.index + match[0].length + Number(match[2])];
    const lines = change(response.slice(start, end), match[1]!.toUpperCase());
    return `${response.slice(0, match.index)}BODY[${match[1]}] {${lines.length}}\r\n${lines}${response.slice(end)}`;
  });
}

/** Matches a header with its folded lines, but for its last line ending. */
export function header(name: string) {
  return new RegExp(`^${name}:.*(?:\\r\\n[ \\t].*)*`, "im");
}

export const toUtf8 = (text: string) => Buffer.from(text).toString("latin1");
export const fromUtf8 = (bytes: string) => Buffer.from(bytes, "latin1").toString();
