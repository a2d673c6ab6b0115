const CHARS_A_TOKEN = 4;

/** Every row of a digest has one, and taken apart it would count as far more. */
const TIMESTAMP_TOKENS = 15;

/** A timestamp, or a run of one kind of character, which tokenizers treat alike. */
const PIECE = /(\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z)|([A-Za-z0-9]+)|([!-/:-@[-`{-~]+)|([^\0-\x7f])/gu;

function alphanumericCost(run: string): number {
  if (/^\d+$/.test(run)) return Math.ceil(run.length / 3) + 0.3;
  const isWordLike = run.length <= 20 && /^(?:[A-Z]?[a-z]+){1,3}$/.test(run);
  // Ids, codes and hashes fall apart into pieces of one or two characters.
  if (!isWordLike) return Math.max(1, run.length * (/[A-Z]/.test(run) ? 0.97 : 0.64));
  // Very long words are seldom English, and tokenizers cut other languages finer.
  return 1 + Math.max(0, run.length - 5) / 3.5 + Math.max(0, run.length - 9) / 2;
}

/** A backslash breaks up the runs of punctuation that tokenizers know. */
function punctuationCost(run: string): number {
  return Math.max(0.9, run.length * 0.34) + (run.includes("\\") ? 1.1 : 0);
}

function nonAsciiCost(character: string): number {
  const code = character.codePointAt(0)!;
  if (code > 0xffff) return 3;
  if (code >= 0x2070) return 1.5;
  return code >= 0x700 ? 1.2 : 0.9;
}

/**
 * Estimates the tokens in `text`: four characters a token, or more where there are ids, punctuation or non-Latin
 * scripts. It is never under a quarter of the length, so a limit in tokens is a limit in characters too.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [, timestamp, alphanumeric, punctuation, other] of text.matchAll(PIECE)) {
    if (timestamp) tokens += TIMESTAMP_TOKENS;
    else if (alphanumeric) tokens += alphanumericCost(alphanumeric);
    else tokens += punctuation ? punctuationCost(punctuation) : nonAsciiCost(other!);
  }
  return Math.ceil(Math.max(tokens, text.length / CHARS_A_TOKEN));
}
