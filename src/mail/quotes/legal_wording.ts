// The words of the legal notices that companies add to their mail.
import { anyOf } from "./line.ts";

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
  /viruses|virus[- ]free|(?:any|for|software|computer) virus|viren|malware/i,
];
/** What else a notice speaks of. These words would not make one. */
const TOPICS = new RegExp(
  anyOf(
    THIS_MAIL,
    "registered (?:in|office|number|address)|regulated by|before printing|privacy (?:policy|notice)|thank you for your (?:co-?op|attention)",
    String
      .raw`\b(?:delete|destroy|disclos|monitor|intercept|sender|recipient|attachments|e-?mails|binding|copies|virus check|löschen)`,
  ),
  "iu",
);
/** The mail is named, or the reader's mistake supposed, before the first sentence ends. */
const OPENING = new RegExp(
  String.raw`^\W*(?:${HEADING}\W+)?(?:[^.!?]{0,100}?${THIS_MAIL}|if you (?:are not|have received) )`,
  "iu",
);
const ONLY_HEADING = new RegExp(String.raw`^\W*${HEADING}\W*$`, "i");
const OPENING_LENGTH = 200;

/** How many kinds of claim `text` makes, such as that it is confidential or that nobody is liable. */
export function countClaims(text: string): number {
  return CLAIMS.filter((claim) => claim.test(text)).length;
}

/** Whether `sentence` could be part of a notice. */
export function isOnLegalTopic(sentence: string): boolean {
  return TOPICS.test(sentence) || countClaims(sentence) > 0;
}

/** Whether `text` starts as a notice does. */
export function opensNotice(text: string): boolean {
  return OPENING.test(text.slice(0, OPENING_LENGTH));
}

/** Whether `text` is only "Disclaimer", "Confidentiality notice" or the like. */
export function isNoticeHeading(text: string): boolean {
  return text.length <= OPENING_LENGTH && ONLY_HEADING.test(text);
}
