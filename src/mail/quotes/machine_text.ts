// Text in a body that only a program reads.
import type { Line, Span } from "./line.ts";

const HEADER = /^([a-z][a-z0-9-]{0,60}):(?: |$)/i;
const TRANSPORT = /^(?:received|return-path|dkim-signature|message-id|authentication-results|arc-seal)$/i;
/** These say which mail came back, and why. */
const TELLING = /^(?:from|to|cc|subject|date|action|status|diagnostic-code|(?:final|original|x-failed)-recipients?)$/i;

/** The headers that a bounce repeats from the returned mail, apart from the few that a person reads. */
export function findHeaderDumps(lines: readonly Line[]): Span[] {
  const dumps: Span[] = [];
  let block: (Span & { name: string })[] = [];
  const endBlock = (): void => {
    if (block.length > 2 && block.some(({ name }) => TRANSPORT.test(name))) {
      for (const header of block) if (!TELLING.test(header.name)) dumps.push(header);
    }
    block = [];
  };
  lines.forEach(({ text, indented }, index) => {
    const name = HEADER.exec(text)?.[1];
    const last = block.at(-1);
    if (name) block.push({ name, start: index, end: index + 1 });
    else if (last && text && indented) last.end = index + 1;
    else endBlock();
  });
  endBlock();
  return dumps;
}

/** The PGP signature in `section`, if there is one. */
export function findArmour(lines: readonly Line[], section: Span): Span | undefined {
  let start: number | undefined;
  for (let index = section.start; index < section.end; index++) {
    const { text } = lines[index]!;
    if (text === "-----BEGIN PGP SIGNATURE-----") start = index;
    else if (start !== undefined && text === "-----END PGP SIGNATURE-----") return { start, end: index + 1 };
    else if (!/^(?:[\w+/=]*$|(?:Version|Comment|Charset): )/.test(text)) start = undefined;
  }
  return undefined;
}

/** Each full line holds 45 bytes, which "M" stands for. Only the last ones may be shorter. */
const UUENCODED = /^begin [0-7]{3,4} (.{1,200})\n(?:M[ -`]{0,61}\n){1,100000}(?:[ -L`][ -`]{0,61}\n|\n){0,3}end *$/gm;

/** `text` with a one-line notice in place of each uuencoded file. */
export function withoutEncodedFiles(text: string): string {
  return text.replace(UUENCODED, (_file, name: string) => `[A uuencoded file is left out: ${name.trim()}]`);
}
