import { boundaryBefore } from "../support/cut.ts";

/** A text that a question shows. */
export interface Part {
  title: string;
  text: string;
  /** Set when the model did not write it, or when another part says the same. Only then may it be cut short unremarked. */
  isPreview?: boolean;
}

/** What the person is asked, in a form that can be laid out as text or as a card. */
export interface Question {
  about: "mail" | "change";
  /** Why it is asked. These lead, since a client may show only the start. */
  reasons: string[];
  prompt: string;
  /** What a yes allows beyond this call. */
  effects: string[];
  fields: [label: string, value: string][];
  parts: Part[];
}

/** How many characters a question has room for: of all that the model wrote, and of each preview. */
export interface Room {
  written: number;
  preview: number;
}

/** What is left of a small terminal beside the reasons and the answers. */
const SCREEN = { rows: 14, columns: 80 };
const END = "That is all.";

/** The longest that a part may be, so that short ones are whole and the long ones share the rest evenly. */
function fairLength(lengths: number[], room: number): number {
  for (const [index, length] of lengths.toSorted((one, other) => one - other).entries()) {
    const share = Math.floor(room / (lengths.length - index));
    if (length > share) return share;
    room -= length;
  }
  return Infinity;
}

/** The question cut to its room. When any of what the model wrote is missing, the first reason says how much. */
export function fitted(question: Question, room: Room): Question {
  const written = question.parts.filter(({ isPreview }) => !isPreview).map(({ text }) => text.length);
  const longest = fairLength(written, room.written);
  let missing = 0;
  const parts = question.parts.map(({ title, text, isPreview }) => {
    const end = boundaryBefore(text, isPreview ? room.preview : longest);
    if (end === text.length) return { title, text };
    if (!isPreview) missing += text.length - end;
    return { title: `${title} (only the first ${end} of ${text.length} characters)`, text: text.slice(0, end) };
  });
  const caution =
    `Not shown here: ${missing} characters that the agent wrote. To read all, say no and ask for a draft.`;
  return { ...question, reasons: [...missing > 0 ? [caution] : [], ...question.reasons], parts };
}

/** The question as plain text. Each part is quoted, so that it cannot pass for Postern's own words. */
export function asText({ reasons, prompt, effects, fields, parts }: Question): string {
  const details = [
    ...fields.length > 0 ? [""] : [],
    ...fields.map(([label, value]) => `${label}: ${value}`),
    ...parts.map(({ title, text }) => `\n${title}:\n${text.replace(/^/gm, "> ")}`),
  ];
  const rows = details.join("\n").split("\n").reduce(
    (sum, line) => sum + 1 + Math.floor(line.length / SCREEN.columns),
    0,
  );
  // Codex cuts off what is taller than the terminal, and does not show that it did.
  const [caution, end] = rows > SCREEN.rows
    ? [[`If you cannot see the last line, "${END}", say no.`], [`\n${END}`]]
    : [[], []];
  return [...reasons, prompt, ...caution, ...effects, ...details, ...end].join("\n");
}
