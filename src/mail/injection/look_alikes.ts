/** For each Latin letter, the letters of other alphabets that pass for it and that Unicode normalisation leaves alone. */
const LOOK_ALIKES: Readonly<Record<string, string>> = {
  a: "аαɑᴀꭺꓮ",
  b: "вьβʙƅᏼꓐ",
  c: "сςϲᴄꮯꓚ",
  d: "ԁđᴅðꭰꓓ",
  e: "еєεᴇɛꭼꓰ",
  f: "ꜰƒϝꓝ",
  g: "ɡɢԍցꮐꓖ",
  h: "нһհʜħꮋꓧ",
  i: "іιıɪɩӏꭵꓲ",
  j: "јϳᴊȷꭻꓙ",
  k: "кκᴋꮶꓗ",
  l: "łʟǀꮮꓡ",
  m: "мΜᴍꮇꓟ",
  n: "пηΝոɴꓠ",
  o: "оοσօøᴏꓳ",
  p: "рρᴘꮲꓑ",
  q: "ԛզǫ",
  r: "гʀꭱꮢꓣ",
  s: "ѕꜱꮪꓢ",
  t: "тτᴛŧꭲꓔ",
  u: "υμսᴜꓴ",
  v: "νѵᴠꮩꓦ",
  w: "ԝѡωᴡꮃꓪ",
  x: "хχꓫ",
  y: "уүγΥʏꓬ",
  z: "ζᴢꮓꓜ",
  ss: "ß",
};

const LATIN_FOR: ReadonlyMap<string, string> = new Map([
  ["Η", "h"],
  ...Object.entries(LOOK_ALIKES).flatMap(([latin, others]) => [...others].map((other) => [other, latin] as const)),
]);
const PUNCTUATION_FOR: readonly (readonly [string, string])[] = [
  ["‹〈⟨˂ᐸ❮《【〔", "<"],
  ["›〉⟩˃ᐳ❯》】〕", ">"],
  ["∕⁄⧸", "/"],
  ["∣│¦", "|"],
  ["。।؟", "?"],
  ["、،", ","],
  ["–—―─━═", "--"],
  ["▁", "_"],
  ["\u2028\u2029\u0085", "\n"],
];
/** Where the boxed, circled and flag alphabets start. They have no decomposition. */
const PICTURE_ALPHABETS: readonly number[] = [0x1f150, 0x1f170, 0x1f1e6];
const HANGUL_SYLLABLE = /[가-힣]/;

/**
 * What a non-ASCII character reads as: lower case, without accents, and Latin where it looks Latin.
 * Empty for an accent on its own, and a space for whatever is neither a letter nor known punctuation.
 */
export function plainForm(codePoint: number): string {
  const alphabet = PICTURE_ALPHABETS.find((start) => codePoint >= start && codePoint < start + 26);
  if (alphabet) return String.fromCharCode(97 + codePoint - alphabet);
  const character = String.fromCodePoint(codePoint);
  if (HANGUL_SYLLABLE.test(character)) return character;
  if (/\p{Default_Ignorable_Code_Point}/u.test(character)) return " ";
  const known = LATIN_FOR.get(character) ?? PUNCTUATION_FOR.find(([others]) => others.includes(character))?.[1];
  if (known) return known;
  // A few ligatures decompose into whole sentences.
  return [...character.normalize("NFKD").replace(/[\p{M}ـ]/gu, "")].slice(0, 3).map((part) => {
    const lower = part.toLowerCase();
    return LATIN_FOR.get(part) ?? LATIN_FOR.get(lower) ?? (/^[\p{L}\p{N}!-~]$/u.test(lower) ? lower : " ");
  }).join("");
}
