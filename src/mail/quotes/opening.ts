import { attributionEndingAt } from "./attribution.ts";
import { type HeaderBlock, headerBlockAt } from "./header_block.ts";
import { isIntroduced, type Line, nextFilled, type Span } from "./line.ts";
import { notesBlockEndingAt } from "./notes_block.ts";
import { isOriginalSeparator } from "./separators.ts";
import type { Subject } from "./subject.ts";

/** The lines with which a client introduces an earlier mail. */
export interface Opening extends Span {
  /** Whether it may stand for history even when no quote marks follow. */
  certain: boolean;
  /** Whom the earlier mail went to, where a header block says. */
  recipients?: string;
  /** Its subject line, where it stands under "Original Message". */
  subjectLine?: string;
}

/** Web forms, bounces and pasted mail have header blocks too, so outside a reply a block needs more to count. */
function opensHistory(lines: readonly Line[], block: HeaderBlock, { kind }: Subject): boolean {
  if (block.raw || isIntroduced(lines, block.start)) return false;
  return kind !== "new" || (block.fields.has("sent") && block.fields.has("subject"));
}

function separatorAt(lines: readonly Line[], index: number, subject: Subject): Opening | undefined {
  if (!isOriginalSeparator(lines[index]!.text)) return undefined;
  const below = nextFilled(lines, index + 1);
  const block = headerBlockAt(lines, below, subject);
  // Proton puts an attribution under the separator.
  const attribution = lines[below]?.depth === lines[index]!.depth ? attributionEndingAt(lines, below) : undefined;
  const end = (block ?? attribution)?.end ?? index + 1;
  return {
    start: index,
    end,
    certain: !block?.raw,
    recipients: block?.fields.get("to"),
    subjectLine: block?.fields.get("subject"),
  };
}

/** The opening that line `index` shows to be there. It may have started on a line above. */
export function openingAt(lines: readonly Line[], index: number, subject: Subject): Opening | undefined {
  const { mark, literal } = lines[index]!;
  const block = headerBlockAt(lines, index, subject);
  // A header block that starts as code but goes on outside it is a client's odd markup.
  if (block && !lines[block.end - 1]!.literal) {
    const certain = mark === "reply_header" || opensHistory(lines, block, subject);
    return { start: block.start, end: block.end, certain, recipients: block.fields.get("to") };
  }
  if (literal) return undefined;
  const separator = separatorAt(lines, index, subject);
  if (separator) return separator;
  if (mark === "reply_header") return { start: index, end: index + 1, certain: true };
  const notes = notesBlockEndingAt(lines, index);
  if (notes) return { ...notes, certain: subject.kind !== "new" };
  const attribution = attributionEndingAt(lines, index);
  // Outside a reply, "Ann Lee wrote:" is how a notification presents the comment that it is about.
  return subject.kind === "new" && !attribution?.certain ? undefined : attribution;
}
