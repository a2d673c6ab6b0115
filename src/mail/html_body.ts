import { parseHtml } from "./parse.ts";
import { styleAllowance, TOO_DEEP_NOTICE } from "./limits.ts";
import { toMarkdown } from "./markdown/convert.ts";
import { baseOf } from "./markdown/page.ts";
import { describePictures } from "./markdown/pictures.ts";
import { drawSymbols, namesSymbolFont } from "./markdown/symbol_fonts.ts";
import { stripQuotedHtml } from "./quotes/html.ts";
import { joinPieces, surveyDocument } from "./survey.ts";
import type { Removal } from "./types.ts";
import { normalizeText, removeInvisible } from "../support/unicode.ts";
import { pruneHidden } from "./visibility/prune.ts";

/** What shaping a mail finds on the way. It is filled as it goes, so that it is of use when a limit stops it. */
export interface Findings {
  readonly removed: Set<Removal>;
  /** The texts to judge for the injection flag. */
  readonly texts: Set<string>;
  /** The alternative texts of a body that shows only pictures. */
  pictures?: string[];
}

/** `text` without invisible characters, noting if it had any. */
export function cleanText(text: string, { removed }: Findings): string {
  if (!/[^\t\n -~]/.test(text)) return text;
  const normal = normalizeText(text);
  const clean = removeInvisible(normal);
  if (clean !== normal) removed.add("invisible_characters");
  return clean;
}

/** How much unchanged text to keep on each side of a change. No phrase that the flag knows is longer. */
const CONTEXT_LENGTH = 600;

/** `after` without the ends that it shares with `before`, which need not be judged twice. */
function changedPart(before: string, after: string): string {
  const [old, now] = [before.trim(), after.trim()];
  let [head, tail] = [0, 0];
  while (head < now.length && old.charCodeAt(head) === now.charCodeAt(head)) head++;
  while (tail < now.length - head && old.charCodeAt(old.length - 1 - tail) === now.charCodeAt(now.length - 1 - tail)) {
    tail++;
  }
  // Cut at line ends, so that no phrase is parted from the words that make it harmless.
  const end = now.indexOf("\n", now.length - tail + CONTEXT_LENGTH);
  return now.slice(now.lastIndexOf("\n", head - CONTEXT_LENGTH) + 1, end < 0 ? undefined : end);
}

/** The Markdown for what `html` shows. History and noise are stripped when a `subject` is given to judge them by. */
export function readHtmlBody(
  html: string,
  subject: string | undefined,
  findings: Findings,
  asPlainText: boolean = false,
): string {
  const { removed, texts } = findings;
  const document = parseHtml(html);
  const survey = surveyDocument(document, html);
  for (const each of survey.texts) texts.add(each);
  if (survey.hasComments) removed.add("comments");
  if (survey.hasImages) removed.add("images");
  const text = joinPieces(survey.pieces);
  texts.add(text);
  // Read now, because the head is about to go with everything else that is not shown.
  const base = /<base\s/i.test(html) ? baseOf(document.root) : undefined;

  const { appearances, shown, hasAddedText, hadHiddenText, gaps } = pruneHidden(
    document,
    survey.styles,
    styleAllowance(html.length),
  );
  if (hadHiddenText) removed.add("hidden_text");
  const { body } = document;
  // A page can hide itself whole.
  if (!body?.parentNode?.parentNode) return "";
  // Hidden filler can break up a phrase that a reader sees whole, and styles can add to one.
  if (hadHiddenText || hasAddedText) {
    const pieces = hasAddedText ? surveyDocument(document, "").pieces : survey.pieces;
    texts.add(changedPart(text, joinPieces(pieces.filter((piece) => typeof piece === "string" || shown.has(piece)))));
  }
  for (const node of shown) {
    const clean = cleanText(node.data, findings);
    if (clean !== node.data) node.data = clean;
  }
  if (subject !== undefined) {
    for (const removal of stripQuotedHtml(body, subject, appearances)) removed.add(removal);
  }
  if (namesSymbolFont(html)) drawSymbols(body);
  findings.pictures = describePictures(body);
  const keepsUnlabelledLinks = subject === undefined || findings.pictures !== undefined;
  const markdown = toMarkdown(body, {
    appearances,
    base,
    keepsUnlabelledLinks: keepsUnlabelledLinks && !asPlainText,
    asPlainText,
  });
  // A gap that went with the quoted history loses nothing.
  if (!gaps.some((gap) => body.contains(gap))) return markdown;
  removed.add("over_limit");
  return `${markdown}\n\n${TOO_DEEP_NOTICE}`;
}
