/** What mail programs put before the subject of a reply, as alternatives of a pattern. */
export const REPLY_WORDS: string[] = [
  "re|r|aw|antw|antwort|sv|svar|res|resp|rif|réf?|odp|odpověď|vá|válasz|ynt|yanıt|atb|ats|vast|bls|balas|trả lời|tl",
  "отв|ответ|на|відп|απ|σχετ|رد|پاسخ|השב|תשובה|उत्तर|ตอบกลับ|回复|回覆|答复|答覆|返信|회신|답장",
];

/** These also begin ordinary subjects, as in "Ref: 4471" and "R: a language", so a reply keeps them. */
const AMBIGUOUS = /^\s*(?:r|r[eé]f|tl|на)(?!\p{L})/iu;
const PREFIX = new RegExp(String.raw`^\s*(?:${REPLY_WORDS.join("|")})\.?\s?(?:\[\d+\]|\(\d+\))?\s?[:：]\s*`, "iu");

/** A subject without the "Re:" of each earlier reply, in any language. */
export function withoutReplyPrefixes(subject: string): string {
  let rest = subject;
  while (PREFIX.test(rest) && !AMBIGUOUS.test(rest)) rest = rest.replace(PREFIX, "");
  return rest;
}
