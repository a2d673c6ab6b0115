// What Chromium showed of each generated page, kept in verdicts.json so that tests need no browser. The pages are not
// stored, since the seed makes them again. Each has one letter: "s" for seen and "h" for hidden, as a capital where
// `shapeMessage` got it wrong at the time.
import { createHash } from "node:crypto";
import { generatePages } from "./pages.ts";

const FILE = new URL("./verdicts.json", import.meta.url);

/** What became of the phrase of one page. */
export interface Verdict {
  readonly html: string;
  /** Whether Chromium showed it. */
  readonly seen: boolean;
  /** Whether `shapeMessage` did the same. */
  readonly agreed: boolean;
}

/** The browser's version, and the arguments that make the pages. */
interface Recording {
  readonly chromium: string;
  readonly seed: number;
  readonly mixed: number;
}

function digestOf(pages: readonly { html: string }[]): string {
  return createHash("sha256").update(pages.map(({ html }) => html).join("\n")).digest("hex");
}

function letterOf({ seen, agreed }: Verdict): string {
  const letter = seen ? "s" : "h";
  return agreed ? letter : letter.toUpperCase();
}

/** Replaces the recorded verdicts. */
export function writeVerdicts(recording: Recording, verdicts: readonly Verdict[]): void {
  const letters = verdicts.map(letterOf).join("").match(/.{1,100}/g);
  Deno.writeTextFileSync(FILE, `${JSON.stringify({ ...recording, pages: digestOf(verdicts), letters }, null, 2)}\n`);
}

/** The recorded verdicts. Throws if the pages have changed since. */
export function readVerdicts(): Verdict[] {
  const recorded = JSON.parse(Deno.readTextFileSync(FILE));
  const pages = generatePages(recorded.seed, recorded.mixed);
  if (digestOf(pages) !== recorded.pages) {
    throw new Error(`The pages have changed: run "deno task compare:browser --record --mixed ${recorded.mixed}"`);
  }
  const letters: string = recorded.letters.join("");
  return pages.map(({ html }, index) => {
    const letter = letters[index]!;
    return { html, seen: letter.toLowerCase() === "s", agreed: letter === letter.toLowerCase() };
  });
}
