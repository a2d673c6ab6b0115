/** Where the digits of Arabic, Persian, the scripts of India, Thai, Lao and Burmese start: at 0 or 6 of a row of 16. */
const OTHER_DIGIT = /[٠-٩۰-۹०-९০-৯੦-੯૦-૯௦-௯౦-౯೦-೯൦-൯๐-๙໐-໙၀-၉]/g;
/** Letters that are written in several ways, vowel marks that are optional, and marks that only direct the layout. */
const SPELLINGS: Record<string, string> = {
  ...{ "İ": "I", "ı": "i", "ё": "е", "’": "'", "‐": "-", "–": "-", "־": "-", "\u200c": " " },
  ...{ "أ": "ا", "إ": "ا", "ی": "ي", "ک": "ك" },
};
const VARIANT = new RegExp(`[${Object.keys(SPELLINGS).join("")}\u064b-\u0652\u200e\u200f\u202a-\u202e]`, "g");

/** Normalising sorts each run of marks, in time that grows with its square. No word has so many. */
const PILE_OF_MARKS = /[\p{M}\uff9e\uff9f]{8,1000}/gu;

function asciiDigit(digit: string): string {
  const point = digit.charCodeAt(0);
  const isIndian = point >= 0x900 && point < 0xe00;
  return String(point % 16 - (isIndian ? 6 : 0));
}

/** One spelling for each letter and digit. Case stays, and lowering it afterwards moves no position. */
export function fold(text: string): string {
  // The wide comma holds a space, without which "482913，10分钟" would read as one number.
  return text.replace(PILE_OF_MARKS, "").replaceAll("，", ", ").normalize("NFKC").replace(OTHER_DIGIT, asciiDigit)
    .replace(
      VARIANT,
      (mark) => SPELLINGS[mark] ?? "",
    );
}
