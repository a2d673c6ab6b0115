// What to ask a server for, to find the mails in which a word is written in a way that its search does not undo.
import { encodeHTML } from "entities";

/** What HTML or quoted-printable may write in another way. */
const ESCAPED = /([^ -~]|[&'=])/u;
/** A piece of this length is broken by at most one end of a line. */
const LONGEST_PIECE = 40;

/** The longest run of a word that no encoding of text changes. It may be empty. */
export function plainPieceOf(word: string): string {
  const pieces = word.split(ESCAPED).filter((piece) => !ESCAPED.test(piece));
  return pieces.reduce((longest, one) => one.length > longest.length ? one : longest, "");
}

/** Pieces of a word, of which quoted-printable leaves at least one whole. None where it need not leave any. */
export function halvesOf(word: string): string[] {
  const piece = plainPieceOf(word).slice(0, LONGEST_PIECE);
  const middle = Math.ceil(piece.length / 2);
  return [piece.slice(0, middle), piece.slice(middle)].filter(Boolean);
}

/** A server ignores the case of a name and of hex digits, but a number stands for only one case of a letter. */
function entitiesFor(character: string): string[] {
  const forms = /['’]/.test(character) ? ["'", "’"] : [character, character.toLowerCase(), character.toUpperCase()];
  return forms.filter((form) => ESCAPED.test(form)).flatMap((form) => {
    const [decimal, hex] = [10, 16].map((base) => form.codePointAt(0)!.toString(base)) as [string, string];
    const numbers = [decimal, decimal.padStart(3, "0"), `x${hex}`, `x${hex.padStart(4, "0")}`];
    return [encodeHTML(form).toLowerCase(), ...numbers.map((number) => `&#${number};`)];
  });
}

/**
 * Pieces of a word, of which HTML that spells it with entities has one. Some programs escape only `&` and `'`, and some
 * only letters, so one character of each sort is taken: the one with the most around it. A server goes through a mail
 * once for each piece, so the `edges`, which all spellings of a character share, serve to rule most mail out first.
 */
export function entitySpellingsOf(word: string): { edges: string[]; spellings: string[] } {
  const pieces = word.split(ESCAPED);
  const places = pieces.flatMap((character, at) =>
    at % 2 === 1 && character !== "=" ? [{ before: pieces[at - 1]!, character, after: pieces[at + 1]! }] : []
  ).sort((one, other) => (other.before + other.after).length - (one.before + one.after).length);
  const chosen = [...Map.groupBy(places, ({ character }) => /[&']/.test(character)).values()].map(([best]) => best!);
  const spellings = chosen.flatMap(({ before, character, after }) =>
    entitiesFor(character).map((entity) => before + entity + after)
  );
  return {
    edges: chosen.map(({ before, after }) => before.length > after.length ? `${before}&` : `;${after}`),
    spellings: [...new Set(spellings)],
  };
}
