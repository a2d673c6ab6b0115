// History is part of the message when the new text sends the reader to it.
import { anyOf, type Line, MAX_MARKER_LENGTH } from "./line.ts";
import { hasContact, isFooterText, isListItem, isProse, isSignOff } from "./prose.ts";

const AMONG_YOURS =
  "(?:in|within|inside|under|beneath|next to|beside) (?:your|each) (?:e-?mail|mail|message|text|question|point)";
/** The sender says that the new text is inside the old. */
const ANSWERS_INSIDE = new RegExp(
  anyOf(
    String
      .raw`\b(?:answers?|comments?|repl(?:y|ies)|responses?|notes|feedback|answered|replied|responded|see)\b[^.]{0,30}` +
      String.raw`\b(?:in-?line|in line below|in (?:red|blue|green|purple|orange|yellow|bold|caps|italics))\b`,
    String.raw`\b(?:answers|comments|replies|responses)(?: are)? below|^in-?line\b.{0,12}$`,
    String
      .raw`(?:\bmy |^)(?:answers|comments|replies|responses|notes)(?: are)? (?:highlighted|embedded|interspersed|marked)\b`,
    String.raw`(?:\bmy |^)(?:answers|comments|replies|responses|notes)(?: are)? ${AMONG_YOURS}`,
    String.raw`\b(?:answered|replied|responded|commented)\b[^.]{0,20} ${AMONG_YOURS}`,
    "antwoorden[^.]{0,30}(?:in (?:je|jouw|uw) mail|in de tekst|in het rood)|svar[^.]{0,30}i te(?:x|ks)ten",
    "(?:antworten|kommentare|anmerkungen)[^.]{0,30}(?:unten|im text|in rot)",
    "(?:réponses|commentaires)[^.]{0,30}(?:ci-dessous|dans le texte|en rouge)",
    "(?:respuestas|comentarios|respostas|risposte|r[ei]spondo)[^.]{0,30}(?:nel testo|abajo|abaixo|sotto|entre líneas|en rojo|em vermelho|in rosso)",
    "(?:ответы|комментарии)[^.]{0,30}(?:ниже|в тексте)",
  ),
  "i",
);

/** "Below" with no object: "below budget" and "below 5" point nowhere. */
const BELOW = String
  .raw`\bbelow(?:(?! ?[\p{L}\p{N}$€£-])| (?:and|or|for|from|re|regarding|about|which|to|in|if|when|please)\b)`;
const ASKS = anyOf(
  "see|read|check|review|look|refer|per|find|please|pls|fyi|(?:can|could|would|will) (?:you|someone|we)",
);
const EARLIER_MAIL = anyOf(
  "e-?mails?|mails?|messages?|thread|chain|trail|exchange|conversation|history|request|note|details|context|[ei]nquiry|complaint",
);
const POINTS_DOWN = new RegExp(
  anyOf(
    String.raw`\b${ASKS}\b[^.!?]{0,60}${BELOW}|\b(?:see|the|per) below\b|^below (?:is|are|you)\b`,
    String.raw`\b${EARLIER_MAIL} (?:is |are |from \S+ )?${BELOW}|\bbelow ${EARLIER_MAIL}`,
    String.raw`\bsee (?:the )?(?:thread|chain|trail|(?:original|earlier|previous) (?:e-?mail|message))\b`,
    "siehe unten|s\\. ?u\\.|unten ?stehend|(?:mail|nachricht|anfrage|verlauf) unten|ci-dessous|voir plus bas",
    "(?:ver|vea|mira|correo|mensaje|de|más) abajo|abaixo(?! d[eoa])|(?:qui|vedi) sotto|sottostante|hieronder|onderstaand",
    "se nedan|nedanstående|nedenfor|nedenstående|poniższ|(?:см\\.?|смотри(?:те)?|письм[оа]|переписк[ау]) ниже|见下|見下|下記.{0,4}ご(?:確認|参照)",
  ),
  "iu",
);

const NAME = String.raw`@?\p{Lu}[\p{L}.'-]+`;
/** The mail is handed to someone who has not seen the history. */
const HANDS_OVER = [
  /\b(?:loop(?:ing|ed)|roping|bringing|copying|copied) (?:[\p{L}@]+ ){0,3}in\b(?! (?:the|a|an|to|my|your)\b)|\bcc['’-]?(?:ing|e?d)\b/iu,
  /\b(?:adding|added) .{1,40} (?:to|on|in) (?:the |this )?(?:thread|loop|conversation|chain|cc|copy)\b/i,
  /^(?:add(?:ing|ed) |\+ ?)(?!to |in )(?:[\p{L}-]+ ){1,3}(?:team|group|list|alias|folks)\W*$/iu,
  /\bforwarding (?:this|it|to)\b|\bfor (?:visibility|awareness)\b|^fy[ia]\W*$|^z(?:ur|\.) ?(?:info|k\.|kenntnis)\W*$/i,
  /\b(?:passing|handing) (?:this|it) (?:on |over )?to\b|\bescalating (?:this |it )?to\b|\b(?:in|on) (?:cc|copy)(?:$|[.,)])|^\+ ?[\w.-]+@\w/i,
  /\b(?:je mets|j['’]ajoute|pongo|añado|metto|nehme|setze) .{1,40} (?:en copie|en copia|in copia|ins? cc)\b/i,
  new RegExp(
    String
      .raw`(?:^\(?\+{1,2} ?|(?:^|[.!,(] ?)(?:[Aa]dd(?:ing|ed)|[Cc]opying|[Ll]ooping|Including|Plus|[Cc][Cc]:?|FYI) )${NAME}(?: ${NAME})?` +
      String.raw`(?:$|[,.)]| (?:and|who|from|for|here|as|so|to help)\b)`,
    "u",
  ),
];
/** "Bo, can you take this?" */
const ASKS_BY_NAME = new RegExp(
  String.raw`(?:^|[.!] )(?:@(\p{Lu}\p{L}+)|(\p{Lu}\p{Ll}+)(?: \p{Lu}\p{Ll}+)?(?:[,:]| [-–—]) ` +
    anyOf(
      "(?:[Cc]an|[Cc]ould|[Ww]ould|[Ww]ill) you|[Pp]lease|pls|over to you|FYI|fyi|kannst du|bitte|peux-tu|pour info|puedes",
    ) + ")",
  "u",
);
const NOT_A_NAME = new RegExp(
  `^${
    anyOf(
      "hi|hello|hey|all|team|sir|thanks|yes|no|ok|okay|sure|great|good|perfect|sorry|also|so|now|then|well|however|otherwise",
      "meanwhile|finally|lastly|again|first|next|done|agreed|ps|hallo|ja|nein|danke|bonjour|salut|oui|non|merci|hola|sí|gracias",
    )
  }$`,
  "i",
);
/** With more than this after "below", the sender means their own text. */
const MAX_FOLLOWING = { proseLength: 300, listItems: 1 };

/** Whether what `pointer` points to is among the sender's `following` lines. */
function pointsToOwnText(pointer: Line, following: readonly Line[]): boolean {
  const signOff = following.findIndex(isSignOff);
  const body = signOff < 0 ? following : following.slice(0, signOff);
  if (body.length === 0) return false;
  const proseLength = body.filter(isProse).reduce((sum, line) => sum + line.text.length, 0);
  return pointer.text.endsWith(":") || (hasContact(body[0]!) && /link|url|address/i.test(pointer.text)) ||
    proseLength > MAX_FOLLOWING.proseLength || body.filter(isListItem).length > MAX_FOLLOWING.listItems;
}

/** Whether `own`, the filled lines that the sender wrote right above some history, asks for that to be read. */
export function pointsToHistory(own: readonly Line[]): boolean {
  const said = own.filter((line) => !line.literal && !isFooterText(line) || ANSWERS_INSIDE.test(line.text));
  // Each line is read with the start of the next, since a phrase may be wrapped.
  const texts = said.map(({ text }, index) => {
    const next = said[index + 1]?.text.slice(0, MAX_MARKER_LENGTH) ?? "";
    return /^\p{Ll}/u.test(next) ? `${text} ${next}` : text;
  });
  if (texts.some((text) => ANSWERS_INSIDE.test(text) || HANDS_OVER.some((pattern) => pattern.test(text)))) return true;
  const last = texts.findLastIndex((text) => POINTS_DOWN.test(text));
  return last >= 0 && !pointsToOwnText(said[last]!, said.slice(last + 1));
}

/** Whether `own` asks something of a person whom `history` never names, and who therefore has not read it. */
export function asksNewcomer(own: readonly Line[], history: readonly Line[]): boolean {
  const asked = own.map(({ text }) => ASKS_BY_NAME.exec(text)?.slice(1).join(""))
    .find((name) => name && !NOT_A_NAME.test(name))?.toLowerCase();
  return asked !== undefined && !history.some(({ text }) => text.toLowerCase().includes(asked));
}
