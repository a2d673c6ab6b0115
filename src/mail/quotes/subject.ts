import { REPLY_WORDS } from "../../support/reply_prefix.ts";
import { anyOf, MAX_MARKER_LENGTH } from "./line.ts";

/** What a subject says a mail is. `either` is "VS:", a reply in Finnish and a forward in Danish and Norwegian. */
export type SubjectKind = "reply" | "forward" | "either" | "bounce" | "new" | "unknown";

/** What a subject line says. */
export interface Subject {
  kind: SubjectKind;
  /** The line without its "Re:". */
  topic: string;
}

const REPLY = anyOf(...REPLY_WORDS);
const FORWARD = anyOf(
  "fwd?|forward(?:ed)?|wg|wtr|tr|transf|rv|reenv|reenviado|enc|i|inoltro|doorst|vb|vl|vidst|fs|pd|przek|přeposl",
  "továbbítás|továbbítva|tov|[iİ]lt|[iİ]let|redir|pārs|trs|terusan|chuyển tiếp|ct",
  "пересл|пер|πρθ|إعادة توجيه|اعادة توجيه|هدایت|הועבר|העברה|अग्रेषित|ส่งต่อ|转发|轉發|轉寄|転送|전달",
);
/** List names and gateway warnings, such as "[team]" and "EXTERNAL:", come before the prefix. */
const TAGS = String.raw`^\s*(?:(?:\[[^\]:]{0,40}\]|\*+[^*]{1,20}\*+|ext(?:ernal)?:)\s*){0,4}\[?`;
const COLON = String.raw`\.?\s?(?:\[\d+\]|\(\d+\))?\s?[:：]`;

const REPLY_PREFIX = new RegExp(TAGS + REPLY + COLON, "iu");
const FORWARD_PREFIX = new RegExp(`${TAGS}${FORWARD}${COLON}`, "iu");
/** A delivery report encloses the mail that it is about, as a forward does. */
const BOUNCE = new RegExp(
  `^${
    anyOf(
      "undeliver|non-?deliver|(?:mail |message )?delivery (?:status|fail|has fail|notif)",
      "returned (?:e-?)?mail|failure notice|mail system error|(?:warning: )?(?:message|mail) (?:not delivered|delayed)",
      "delayed mail|unzustellbar|non remis|no se puede entregar|non recapitabile|onbestelbaar",
    )
  }`,
  "i",
);
const NORDIC_PREFIX = new RegExp(`${TAGS}vs${COLON}`, "iu");

/** The outermost prefix decides: "Re: Fwd: x" is a reply and "Fwd: Re: x" a forward. */
function kindOf(subject: string): SubjectKind {
  if (subject === "") return "unknown";
  if (REPLY_PREFIX.test(subject)) return "reply";
  if (BOUNCE.test(subject)) return "bounce";
  if (FORWARD_PREFIX.test(subject) || /\(fwd\)$/i.test(subject)) return "forward";
  return NORDIC_PREFIX.test(subject) ? "either" : "new";
}

/** Reads a subject line. */
export function readSubject(line: string): Subject {
  const start = line.slice(0, MAX_MARKER_LENGTH).trim();
  return { kind: kindOf(start), topic: start.replace(REPLY_PREFIX, "").trim() };
}
