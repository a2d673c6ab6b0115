import { z } from "zod";

const corpusCase = z.object({
  id: z.string().min(1),
  subject: z.string().nullish(),
  text: z.string().nullish(),
  html: z.string().nullish(),
  keep: z.array(z.string()),
  drop: z.array(z.string()),
  options: z.strictObject({ maxChars: z.number(), includeQuoted: z.boolean(), shortenUrls: z.boolean() }).partial()
    .optional(),
  flag: z.boolean().optional(),
}).refine(({ text, html }) => typeof text === "string" || typeof html === "string", 'it needs "text" or "html"');

/** A mail with the phrases that its shaped body must and must not hold, and perhaps whether it is to be flagged. */
export type CorpusCase = z.infer<typeof corpusCase>;

/** The phrases that a shaped body got wrong. */
export interface Verdict {
  lost: string[];
  leaked: string[];
}

/** Reads JSON Lines. A bad line is an error that names `fileName` and the line. */
export function parseCases(jsonLines: string, fileName: string): CorpusCase[] {
  return jsonLines.split("\n").flatMap((line, index) => {
    if (line.trim() === "") return [];
    try {
      return [corpusCase.parse(JSON.parse(line))];
    } catch (error) {
      const why = error instanceof z.ZodError
        ? error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; ")
        : "it is not JSON";
      throw new Error(`Cannot read line ${index + 1} of "${fileName}": ${why}`);
    }
  });
}

function lettersAndDigits(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Looks for each phrase in `body`, comparing only lower-cased letters and digits. */
export function judge(body: string, { keep, drop }: Pick<CorpusCase, "keep" | "drop">): Verdict {
  const output = lettersAndDigits(body);
  const isFound = (phrase: string): boolean => output.includes(lettersAndDigits(phrase));
  return { lost: keep.filter((phrase) => !isFound(phrase)), leaked: drop.filter(isFound) };
}
