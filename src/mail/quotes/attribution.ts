import { anyOf, type Line, MAX_MARKER_LENGTH, type Span } from "./line.ts";

/** A line such as "On 3 May 2025, Ann wrote:", which may be wrapped over several. */
export interface Attribution extends Span {
  /** Whether only a mail client would write it. Otherwise it counts only right above quoted lines. */
  certain: boolean;
}

const WROTE_WORDS = anyOf(
  "wrote|writes|schrieb|geschrieben|a écrit|escribió|escreveu|va escriure|ha scritto|scrisse|schreef|geschreven",
  "skrev|skreiv|skrifaði|kirjoitti|kirjutas|napisała?|napisana|pisze|napsala?|napísala?|napisao|napisa|írta|a scris|rašė|rakstīja",
  "yazdı|menulis|đã viết|sumulat|написала?|писала?|пишет|пише|написав|написа|έγραψε|كتبت?|كتابة|نوشت|כתבה?|מאת|लिखा",
);
const WROTE = anyOf(
  String.raw`(?<!\p{L})${WROTE_WORDS}(?!\p{L})`,
  "写道|寫道|書きました|のメール|のメッセージ|작성|เขียนว่า|লিখেছেন",
);
const HAS_WROTE = new RegExp(WROTE, "iu");
const ENDS_IN_WROTE = new RegExp(String.raw`${WROTE}(?:\(.{1,3}\)|/.{1,3})? ?[:：]?$`, "iu");

const ADDRESS = /[\w.+-]@[\w-]/;
const ENDS_IN_ADDRESS = /@[\w.-]+ ?[>)\]"]{0,3} ?[:：]$/;
const TIME = /\p{Nd}[:：]\p{Nd}{2}|(?:kl\.?|klo|à|um|pukul) \d{1,2}[.h]\d{2}/u;
const YEAR_OR_DATE = /(?<!\p{Nd})\p{Nd}{4}(?!\p{Nd})|\d[./-]\d{1,2}[./-]\d{2}/u;
/** What clients put before the date: "On", its translations, or a weekday. */
const OPENER = new RegExp(
  `^${
    anyOf(
      "on|at|in a message dated|am|le|el|em|no dia|a|il|in data|op|den|på|þann|w dniu|dnia|dne|dňa|dana|pe|în|la|pada|vào|noong",
      "в|у|на|στις|την|في|در|בתאריך|ב-?",
    )
  }(?!\\p{L})|^(?:[在於于]|ใน|เมื่อ)|^\\p{Nd}|^[\\p{L}\\p{M}]{2,12}(?:\\.?,|\\.) |^\\p{Ll}{2,4} \\d`,
  "iu",
);
/** Words with which a person, not a client, introduces a quotation. */
const PROSE = /(?<![\p{L}@.])(?:as|here|this|that|what|he|she|they|we|i|the|my|our|his|her|their|and|but|then|when) /iu;
/** Some apps run the attribution on after the last words of the message. */
const OWN_WORDS_FIRST = /\? | (?:On|Am|Le|El|Em|Il|Op|Den) /;
/** GroupWise: ">>> Ann <ann@example.com> 3/5/2025 10:00 >>>". */
const GROUPWISE_END = / >>>$/;
/** Terminal clients such as alot end theirs with no colon: "Quoting Ann Lee (2025-05-03 10:00:00)". */
const QUOTING_WITH_DATE = /^Quoting .{1,80} \(\d{4}-\d\d-\d\d [\d:]{5,8}\)$/;
/** Gmail once wrote its own with neither verb nor colon: "2025/5/3 Ann Lee <ann@example.com>". */
const DATE_AND_AUTHOR = /^\d{4}[/-]\d\d?[/-]\d\d?,? [^<>]{1,80}< ?[^<> ]+@[^<> ]+ ?>:?$/;
/** Verbs that people set their clients to. Anyone might write them, so they count only after a name or an address. */
const SAID =
  /(?:^\p{Lu}\S+ \p{Lu}\S+|@\S+,?(?: \p{Lu}\S+){0,3}) (?:said|posted|replied|commented|mentioned|asked) ?:$/u;
const MAX_WRAPPED_LINES = 4;
const MAX_WORDS_BEFORE_DATE = 4;

function withoutDashes(text: string): string {
  return text.replace(/^[-*] ?-{0,20} ?/, "").replace(/ ?-{2,20}$/, "");
}

function wordCount(text: string): number {
  return text.split(" ").filter(Boolean).length;
}

/** Whether `text` starts as an attribution does: with the date, or with the author and then the date. */
function startsProperly(text: string): boolean {
  const lead = text.slice(0, Math.max(0, text.search(/\p{Nd}/u)));
  if (OWN_WORDS_FIRST.test(lead)) return false;
  if (OPENER.test(text) && wordCount(lead) <= MAX_WORDS_BEFORE_DATE) return true;
  const name = /^[^<(]{0,60}[<(] ?\S+@/.test(text) ? text.slice(0, text.search(/[<(]/)) : undefined;
  if (name !== undefined) return HAS_WROTE.test(text) && !PROSE.test(name) && !/\p{Nd}/u.test(name);
  const verbAt = lead.search(HAS_WROTE);
  return verbAt > 0 && wordCount(lead.slice(0, verbAt)) <= 5 && !PROSE.test(lead);
}

/** How sure it is that `text`, which ends as an attribution does, is a whole one with its date. */
function judgeDated(text: string): "certain" | "likely" | undefined {
  if (!/\p{Nd}/u.test(text) || !startsProperly(text)) return undefined;
  const [dated, timed, addressed] = [YEAR_OR_DATE.test(text), TIME.test(text), ADDRESS.test(text)];
  if (HAS_WROTE.test(text)) {
    if (addressed ? dated || timed : dated && (timed || /\byou wrote/.test(text)) && !PROSE.test(text)) {
      return "certain";
    }
    return PROSE.test(text) && !timed ? undefined : "likely";
  }
  if (PROSE.test(text.replace(/"[^"]*"/g, "")) || / (?:with|to|for|by) /.test(text)) return undefined;
  if (dated && timed && ENDS_IN_ADDRESS.test(text)) return "certain";
  return dated && (timed || addressed) ? "likely" : undefined;
}

/** Whether `text` is an attribution with no date, such as "Ann Lee wrote:" or "Quoting ann@example.com:". */
function isUndated(text: string): boolean {
  if (QUOTING_WITH_DATE.test(text) || DATE_AND_AUTHOR.test(text)) return true;
  if (PROSE.test(text) || OWN_WORDS_FIRST.test(text) || !/[:：]$/.test(text)) return false;
  if (SAID.test(text) || /^(?:quoting|excerpts from|zitat von|citando|citeren|cytowanie|цитирую) /i.test(text)) {
    return true;
  }
  if (!HAS_WROTE.test(text)) return ADDRESS.test(text) && YEAR_OR_DATE.test(text) && TIME.test(text);
  return ADDRESS.test(text) || (ENDS_IN_WROTE.test(text) && wordCount(text) <= 6);
}

function endsAsAttribution(text: string): boolean {
  if (text.length > MAX_MARKER_LENGTH) return false;
  return /(?:[:：>]|wrote|\p{L} ?--+)$/u.test(text.slice(-24)) || QUOTING_WITH_DATE.test(text);
}

/** The attribution whose last line is `last`, if there is one. */
export function attributionEndingAt(lines: readonly Line[], last: number): Attribution | undefined {
  const { text: lastText, depth } = lines[last]!;
  const end = last + 1;
  if (depth === 3 && GROUPWISE_END.test(lastText) && TIME.test(lastText)) return { start: last, end, certain: true };
  if (!endsAsAttribution(lastText)) return undefined;
  let joined = "";
  let undated: Attribution | undefined;
  // The shortest whole attribution wins, so that the sender's last line is never taken for the start of one.
  for (let start = last; start > last - MAX_WRAPPED_LINES; start--) {
    const line = lines[start];
    if (!line?.text || line.depth !== depth || joined.length + line.text.length > MAX_MARKER_LENGTH) break;
    joined = joined ? `${line.text} ${joined}` : line.text;
    const text = withoutDashes(joined);
    const cutInAddress = /^[<>]/.test(text) || lines[start - 1]?.text.endsWith("<");
    if (cutInAddress && lines[start - 1]?.text) continue;
    const verdict = text.endsWith(">") ? undefined : judgeDated(text);
    if (verdict === "likely" && undated) break;
    if (verdict && !beginsAbove(lines[start - 1], text)) return { start, end, certain: verdict === "certain" };
    const onlyVerb = text.search(HAS_WROTE) === 0 && lines[start - 1]?.text;
    if (!undated && !onlyVerb && isUndated(text)) undated = { start, end, certain: false };
  }
  return undated;
}

/** Whether `text` is only the rest of an attribution that was wrapped inside its date or its author's name. */
function beginsAbove(above: Line | undefined, text: string): boolean {
  if (!above || above.text.length > MAX_MARKER_LENGTH || /[.!?:]$/.test(above.text)) return false;
  return !YEAR_OR_DATE.test(text) && YEAR_OR_DATE.test(above.text) && OPENER.test(above.text) &&
    startsProperly(above.text) && !PROSE.test(above.text);
}
