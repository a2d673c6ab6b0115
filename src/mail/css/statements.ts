import * as tokenizer from "css-tree/tokenizer";
import { checkCssDepth } from "../limits.ts";

/** A declaration, or a rule with its block. Most never matter, so their text is left unread until one does. */
export interface Statement {
  /** The declaration, or the prelude of the rule. */
  readonly source: string;
  /** Its first token in lower case, such as "color" or "@media", with any escapes still in it. */
  readonly lead: string;
  readonly block?: Statement[];
}

const { Comment, Function: FunctionToken, LeftCurlyBracket, RightCurlyBracket, Semicolon, WhiteSpace } = tokenizer;
const CLOSERS: (number | undefined)[] = [];
CLOSERS[FunctionToken] = CLOSERS[tokenizer.LeftParenthesis] = tokenizer.RightParenthesis;
CLOSERS[tokenizer.LeftSquareBracket] = tokenizer.RightSquareBracket;
CLOSERS[LeftCurlyBracket] = RightCurlyBracket;

/** Splits a style sheet, or the content of a `style` attribute, into statements. */
export function parseStatements(css: string, kind: "sheet" | "attribute"): Statement[] {
  const blocks: Statement[][] = [[]];
  /** The brackets that are open within the current statement. */
  const brackets: number[] = [];
  let [from, to, lead] = [-1, 0, ""];
  const finish = (block?: Statement[]): void => {
    if (from >= 0 || block) blocks.at(-1)!.push({ source: from < 0 ? "" : css.slice(from, to), lead, block });
    from = -1;
    lead = "";
  };
  tokenizer.tokenize(css, (type: number, start: number, end: number): void => {
    if (type === WhiteSpace || type === Comment) return;
    if (brackets.length === 0) {
      const atTop = blocks.length === 1 && kind === "sheet";
      if (atTop && from < 0 && (type === tokenizer.CDO || type === tokenizer.CDC)) return;
      // At the top of a sheet a stray semicolon becomes part of the next selector, and voids it.
      if (type === Semicolon && (!atTop || lead.startsWith("@"))) return finish();
      if (type === LeftCurlyBracket && !lead.startsWith("--")) {
        const block: Statement[] = [];
        finish(block);
        return checkCssDepth(blocks.push(block));
      }
      if (type === RightCurlyBracket && blocks.length > 1) {
        finish();
        return void blocks.pop();
      }
    }
    if (from < 0) {
      from = start;
      lead = css.slice(start, end).toLowerCase();
    }
    to = end;
    if (CLOSERS[type] !== undefined) checkCssDepth(brackets.push(CLOSERS[type]));
    else if (brackets.length > 0 && type === brackets.at(-1)) brackets.pop();
  });
  finish();
  return blocks[0]!;
}
