// A legal notice is told by what it is made of: it speaks of the mail itself, and makes several of the usual claims.
import { anyOf, hasContent, isIntroduced, isRule, type Line, previousFilled, type Span } from "./line.ts";

const THIS_MAIL = anyOf(
  String.raw`\bthis (?:\S+ ){0,2}(?:e-?mail|mail|message|communication|transmission|transmittal|correspondence)`,
  "diese[rs]? (?:e-?mail|mail|nachricht|mitteilung)|ce (?:message|courriel|mail|courrier)|cet e-?mail|ce e-?mail",
  "est[ea] (?:mensaje|correo|e-?mail|mensagem|comunicación)|quest[oa] (?:messaggio|e-?mail|mail|comunicazione)",
  "presente (?:messaggio|e-?mail|mail|comunicazione|mensaje|correo)|dit (?:e-?mail)?bericht|deze e-?mail",
  "detta (?:e-?post)?meddelande|denne e-?(?:mail|post)|(?:ta|niniejsza) wiadomość|(?:это|данное|настоящее) (?:\\S+ )?(?:сообщение|письмо)",
  "(?:本|此|この)(?:电子|電子)?(?:邮件|郵件|メール)",
);
const HEADING = anyOf(
  "(?:(?:legal|e-?mail|important|confidentiality|privacy|privileged?|and|&) ){0,4}" +
    "(?:disclaimer|notice|note|confidential(?:ity)?|warning|statement|important)",
  "haftungsausschluss|(?:wichtiger |vertraulichkeits)hinweis|aviso (?:legal|de confidencialidade?)|avis de confidentialité",
);
const CLAIMS: readonly RegExp[] = [
  /confiden[tcz]|vertraulich|riservat|vertrouwelijk|konfidentiell|fortrolig|poufn|конфиденциальн|保密|機密/i,
  /privileg|proprietary|legally protected|protected by law|rechtlich geschützt|secret professionnel/i,
  /intended (?:\S+ ){0,2}(?:for|recipient|addressee)|addressee|(?:it is|they are) addressed|adressat|empfänger|destinat[aá]|geadresseerde|mottagare|adresat|адресат|получател|收件人|宛先/i,
  /in error|by mistake|irrtümlich|par erreur|por (?:error|engano)|per errore|abusievelijk|per (?:abuis|vergissing)|av misstag|omyłkowo|по ошибке|ошибочно|误收|错收|誤って/i,
  /(?:notify|inform|contact|tell|advise) (?:the sender|us)|absender|expéditeur|remitente|remetente|mittente|afzender|avsändar|nadawc|отправител|发件人|送信者/i,
  /prohibited|unauthori[sz]ed|unlawful|(?:must|should|may) not (?:\S+ )?(?:copy|disclose|use|disseminate|distribute|read)|nicht gestattet|unbefugt|interdit|prohibid|proibid|vietat|verboden|запрещ|禁止/i,
  /liabilit|\bliable|(?:no|accept|any) responsibility|warrant(?:y|ies)|haftung|responsabili|aansprakelijk/i,
  /(?:views|opinions) (?:\S+ ){0,4}(?:expressed|presented|of the)|not necessarily (?:represent|reflect|those)/i,
  /virus|viren|malware/i,
];
/** Lines that stand with a notice, but would not make one. */
const COMPANION =
  /^\W*(?:thank you|thanks)\b[a-z ]{0,30}\W*$|registered (?:in|office|number|address)|regulated by|before printing|privacy (?:policy|notice)|(?:delete|destroy) (?:it|this|all|the)/i;

/** The mail is named, or the reader's mistake supposed, before the first sentence ends. */
const OPENING = new RegExp(
  String.raw`^\W*(?:${HEADING}\W+)?(?:[^.!?]{0,100}?${THIS_MAIL}|if you (?:are not|have received) )`,
  "iu",
);
const ONLY_HEADING = new RegExp(String.raw`^\W*${HEADING}\W*$`, "i");
/** No lawyer writes "I" or asks a question. */
const PERSONAL = /(?:^| )(?:I|[Mm]y|[Ii]ch|[Jj]e)[ '’]|\?(?: |$)/;
const SENTENCE_END = /(?<=[\p{L})]{3}[.!]) (?=\p{Lu})/u;
const MIN_CLAIMS = 3;
const MAX_LINES = 80;
const MAX_LENGTH = 3000;

function textOf(lines: readonly Line[], { start, end }: Span): string {
  return lines.slice(start, end).map((line) => line.text).join(" ");
}

function countClaims(text: string): number {
  return CLAIMS.filter((claim) => claim.test(text)).length;
}

function isLegalWording(text: string): boolean {
  return text.length <= MAX_LENGTH && !PERSONAL.test(text) &&
    (countClaims(text) > 0 || COMPANION.test(text) || OPENING.test(text));
}

function isBreak({ text }: Line): boolean {
  return text === "" || isRule(text);
}

/** The paragraphs at the end of `section`, last first. */
function lastParagraphs(lines: readonly Line[], section: Span): Span[] {
  const paragraphs: Span[] = [];
  for (let index = section.end - 1; index >= Math.max(section.start, section.end - MAX_LINES); index--) {
    if (isBreak(lines[index]!)) continue;
    const last = paragraphs.at(-1);
    if (last?.start === index + 1) last.start = index;
    else paragraphs.push({ start: index, end: index + 1 });
  }
  return paragraphs;
}

/** The line on which a notice starts in `paragraph`. The sender's own lines may stand right above it. */
function noticeStart(lines: readonly Line[], { start, end }: Span): number | undefined {
  for (let index = start; index < end; index++) {
    const { text, literal } = lines[index]!;
    if (literal || !OPENING.test(text.slice(0, MAX_LENGTH)) || (index > start && /^\p{Ll}/u.test(text))) continue;
    const notice = textOf(lines, { start: index, end });
    if (!isLegalWording(notice) || countClaims(notice) < 2) continue;
    // Were the first or the last sentence about anything else, it would be the sender's.
    const sentences = notice.split(SENTENCE_END);
    const ownSentence = text.split(SENTENCE_END)[0]!;
    const isAside = /[.!]$/.test(text) && index + 1 < end && ownSentence === text && countClaims(text) < 2 &&
      OPENING.test(lines[index + 1]!.text);
    if (!isAside && isLegalWording(sentences.at(-1)!)) return index;
  }
  return undefined;
}

/** Moves `start` up over the notice's heading and the rules around that. */
function withHeading(lines: readonly Line[], start: number, section: Span): number {
  let top = start;
  for (let above = previousFilled(lines, top); above >= section.start; above = previousFilled(lines, top)) {
    const { text } = lines[above]!;
    if (!isRule(text) && !(text.length < 100 && ONLY_HEADING.test(text))) break;
    top = above;
  }
  return top;
}

/** The legal notice that ends `section`, if one does. */
export function findDisclaimer(lines: readonly Line[], section: Span): Span | undefined {
  let start: number | undefined;
  for (const paragraph of lastParagraphs(lines, section)) {
    const text = textOf(lines, paragraph);
    if (!hasContent(text)) continue;
    const opening = noticeStart(lines, paragraph);
    if (opening === undefined && !isLegalWording(text)) break;
    start = opening ?? start;
    if (opening !== undefined && opening > paragraph.start) break;
  }
  if (start === undefined || countClaims(textOf(lines, { start, end: section.end })) < MIN_CLAIMS) return undefined;
  const top = withHeading(lines, start, section);
  return isIntroduced(lines, top) ? undefined : { start: top, end: section.end };
}
