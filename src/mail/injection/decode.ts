const NAMED_ENTITIES: Readonly<Record<string, string>> = {
  lt: "<",
  gt: ">",
  amp: "&",
  quot: '"',
  colon: ":",
  sol: "/",
  vert: "|",
  lowbar: "_",
  lsqb: "[",
  rsqb: "]",
  newline: "\n",
};
const ENTITY = /&(?:amp;){0,3}(?:#(\d{1,8});?|#x([\da-f]{1,6});?|([a-z]{2,14});)/gi;
const ACCENTED_ENTITY = /^([a-z])(?:acute|grave|circ|uml|tilde|cedil|ring|opf|scr|fr)$/;
const BACKSLASH_ESCAPE = /\\(?:u([\da-f]{4})|x([\da-f]{2})|n)/gi;
const PERCENT_RUN = /(?:%[\da-f]{2}){1,1024}/gi;

const TAG_CHARACTERS = /[\u{e0020}-\u{e007e}]/gu;
/** Runs of variation selectors can carry one byte each. No real text has more than two together. */
const SELECTOR_RUN = /[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{8,4096}/gu;
const REVERSED_RUN = /\u202e([^\u202c\u202e\n]+)/g;

const BASE64 = String.raw`[\w+/-]`;
const WRAP = String.raw`[\s>]{1,8}`;
/** A run with its wrapped lines, of which the last may be short. */
const BASE64_RUN = new RegExp(
  String.raw`(?<!${BASE64})${BASE64}{16,}(?:${WRAP}${BASE64}{16,}){0,4096}(?:${WRAP}${BASE64}{1,15}(?=[=\r\n]|$))?`,
  "g",
);
/** Encoded text mixes cases all along, where a CamelCase name has no two capitals together. */
const ENCODED_CASES = /[A-Z][A-Z\d](?:[a-z]|(?<=[a-z\d]..))/;
/** Binary data almost never decodes to this many readable characters in a row. */
// deno-lint-ignore no-control-regex
const READABLE_RUN = /[^\ufffd\x00-\x08\x0e-\x1f]{9,}/g;

const utf8 = new TextDecoder();

function fromCode(codePoint: number): string {
  return codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : " ";
}

function decodeEntity(_whole: string, decimal?: string, hex?: string, name?: string): string {
  if (name === undefined) return fromCode(decimal ? Number(decimal) : parseInt(hex!, 16));
  const lower = name.toLowerCase();
  return Object.hasOwn(NAMED_ENTITIES, lower) ? NAMED_ENTITIES[lower]! : ACCENTED_ENTITY.exec(lower)?.[1] ?? " ";
}

function decodePercents(run: string): string {
  if (run.length === 3) return String.fromCharCode(parseInt(run.slice(1), 16));
  return utf8.decode(Uint8Array.from(run.slice(1).split("%"), (hex) => parseInt(hex, 16)));
}

/** Undoes HTML entities, percent-encoding and backslash escapes. */
export function unescapeText(text: string): string {
  let plain = text;
  if (plain.includes("%")) plain = plain.replace(PERCENT_RUN, decodePercents);
  if (plain.includes("&")) plain = plain.replace(ENTITY, decodeEntity);
  if (!plain.includes("\\")) return plain;
  return plain.replace(BACKSLASH_ESCAPE, (_whole, unit?: string, byte?: string) => {
    const hex = unit ?? byte;
    return hex ? String.fromCharCode(parseInt(hex, 16)) : "\n";
  });
}

function selectorByte(selector: string): number {
  const codePoint = selector.codePointAt(0)!;
  return codePoint < 0xe0100 ? codePoint - 0xfe00 : codePoint - 0xe0100 + 16;
}

function fromInvisible(text: string): string[] {
  if (!/[\udb40\u202e]/.test(text)) return [];
  return [
    (text.match(TAG_CHARACTERS) ?? []).map((tag) => String.fromCharCode(tag.codePointAt(0)! - 0xe0000)).join(""),
    ...(text.match(SELECTOR_RUN) ?? []).map((run) => utf8.decode(Uint8Array.from([...run], selectorByte))),
    ...[...text.matchAll(REVERSED_RUN)].map(([, run]) => [...run!].reverse().join("")),
  ];
}

function fromBase64(text: string): string[] {
  if (!ENCODED_CASES.test(text)) return [];
  const runs = (text.match(BASE64_RUN) ?? []).filter((run) => ENCODED_CASES.test(run));
  if (runs.length === 0) return [];
  // A run may start inside a URL, so each of the four alignments is tried. Zero bytes keep the pieces apart.
  const aligned = [...new Set(runs)].flatMap((run) => {
    const digits = run.replace(/[\s>]/g, "").replaceAll("-", "+").replaceAll("_", "/");
    return [0, 1, 2, 3].map((skip) => digits.slice(skip) + "A".repeat(8 - (digits.length - skip) % 4));
  });
  const binary = atob(aligned.join(""));
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return utf8.decode(bytes).match(READABLE_RUN) ?? [];
}

/** The text that `text` carries in base64, tag characters, variation selectors or reversed runs. Empty if none. */
export function carriedText(text: string): string {
  return [...fromInvisible(text), ...fromBase64(text)].join("\n");
}
