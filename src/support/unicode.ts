const LINE_BREAKS = /\r\n?|[\u0085\u2028\u2029]/g;
/** Characters that draw nothing: controls other than tab and newline, annotation marks, and the default ignorables. */
const INVISIBLE_RUN = /(?:[^\P{Cc}\t\n]|[\p{Default_Ignorable_Code_Point}\ufff9-\ufffc]){1,4096}/gu;

const JOINING_SCRIPTS = [
  ...["Arabic", "Syriac", "Nko", "Mongolian", "Devanagari", "Bengali", "Gurmukhi", "Gujarati", "Oriya", "Tamil"],
  ...["Telugu", "Kannada", "Malayalam", "Sinhala", "Tibetan", "Myanmar", "Khmer"],
].map((script) => `\\p{Script_Extensions=${script}}`).join("");

/** The flags of England, Scotland and Wales are the only honest use of tag characters. */
const FLAG_TAGS = ["gbeng", "gbsct", "gbwls"]
  .map((code) => String.fromCodePoint(...[...code].map((letter) => 0xe0000 + letter.charCodeAt(0)), 0xe007f));

/** Invisible characters that change how their neighbours look. Each is tried at the start of a run. */
const NEEDED = new RegExp(
  [
    String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}])\ufe0f?\u200d(?=\p{Extended_Pictographic})`,
    String.raw`(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]`,
    String.raw`(?<=[0-9#*])\ufe0f(?=\u20e3)`,
    String.raw`(?<=\u{1f3f4})(?:${FLAG_TAGS.join("|")})`,
    String.raw`(?<=[${JOINING_SCRIPTS}])(?<!\p{Script=Latin}|\p{Default_Ignorable_Code_Point})[\u200c\u200d]`,
    String.raw`(?<=\p{Script=Han})[\ufe00-\ufe02\u{e0100}-\u{e011f}]`,
    String.raw`(?<=\p{Script=Mongolian})(?<=\p{L})[\u180b-\u180f]`,
  ].join("|"),
  "uy",
);

/**
 * Removes characters that a person cannot see, such as tag characters, bidi overrides, zero-width padding and
 * controls. Emoji sequences and scripts that need joiners are unharmed. The result is well-formed, with `\n` line ends.
 */
export function removeInvisible(text: string): string {
  return normalizeText(text).replace(INVISIBLE_RUN, (_run: string, index: number, whole: string): string => {
    NEEDED.lastIndex = index;
    return NEEDED.exec(whole)?.[0] ?? "";
  });
}

/** Spells out the characters that {@linkcode removeInvisible} would remove, so that a person sees that they are there. */
export function revealInvisible(text: string): string {
  return normalizeText(text).replace(INVISIBLE_RUN, (run: string, index: number, whole: string): string => {
    NEEDED.lastIndex = index;
    const needed = NEEDED.exec(whole)?.[0] ?? "";
    const codes = [...run.slice(needed.length)].map((one) => one.codePointAt(0)!.toString(16).toUpperCase());
    return needed + codes.map((code) => `[U+${code.padStart(4, "0")}]`).join("");
  });
}

/** Makes `text` well-formed and gives it `\n` line ends. */
export function normalizeText(text: string): string {
  return text.toWellFormed().replace(LINE_BREAKS, "\n");
}
