import { noteGraphics } from "../graphics.ts";
import { linked, struck } from "../markdown.ts";
import { all, find, type Node, valueOf, wordsOf } from "../xml.ts";
import type { Scope } from "./scope.ts";
import { isOn, winning } from "./styles.ts";

/** What is gathered while a paragraph's runs are read. */
export interface Line {
  /** The drawings of the runs that are there. */
  drawings: Node[];
  /** The fields that are open. Each is at "begin", where its code follows, or at "separate", where its result does. */
  fields: string[];
}

/** Elements whose content is part of the line. */
const WRAPPERS = /^(?:ins|moveTo|smartTag|sdt|sdtContent|fldSimple|customXml|dir|bdo|oMath|oMathPara)$/;
/** The parts of an equation other than fractions. They are read in a row, with a space between. */
const EQUATION = /^(?:e|d|rad|deg|nary|func|fName|sub|sup|sSub|sSup|sSubSup)$/;
const CHARACTERS = new Map([["tab", "\t"], ["ptab", "\t"], ["br", "\n"], ["cr", "\n"], ["noBreakHyphen", "-"]]);
/** The symbols of Wingdings that forms use, by the last two digits of their codes. */
const WINGDINGS = new Map([["FC", "✓"], ["FB", "✗"], ["FE", "☑"], ["FD", "☒"], ["A8", "☐"], ["6F", "☐"]]);

function markFor({ name, attributes }: Node, { references }: Scope): string {
  const key = `${name.replace("Reference", "")} ${attributes.id}`;
  if (!references.has(key)) references.set(key, `[^${references.size + 1}]`);
  return references.get(key)!;
}

/** A symbol font's codes are its own, and Word mostly moves them to the private use area. */
function symbolOf(font: string, code: string): string {
  if (font === "Wingdings") return WINGDINGS.get(code.slice(-2).toUpperCase()) ?? "";
  return /^2[\da-f]{3}$/i.test(code) ? String.fromCharCode(parseInt(code, 16)) : "";
}

/** What a tick box or a list of choices shows. The text holds neither. */
function answerIn(field: Node | undefined, { reading }: Scope): string {
  const box = find(field, "checkBox");
  if (box) return isOn(find(box, "checked") ?? find(box, "default")) ? "☒" : "☐";
  const list = find(field, "ddList");
  const choices = all(list, "listEntry").map(({ attributes }) => attributes.val);
  reading.judge(choices.join("\n"));
  return choices[Number(valueOf(list, "result") ?? valueOf(list, "default") ?? 0)] ?? "";
}

function contentOf(node: Node, scope: Scope): string {
  const { name, attributes: { font = "", char = "" } } = node;
  if (name === "t") return node.text;
  if (name === "ruby") return inlineText(find(node, "rubyBase"), scope, { drawings: [], fields: [] });
  if (name === "sym") return symbolOf(font, char);
  if (/^(?:footnote|endnote|comment)Reference$/.test(name)) return markFor(node, scope);
  if (name === "instrText") scope.reading.judge(node.text);
  if (name === "fldChar") return answerIn(find(node, "ffData"), scope);
  return CHARACTERS.get(name) ?? "";
}

function runText(run: Node, scope: Scope, line: Line): string {
  const { styles, reading } = scope;
  // An equation's run has two sets of properties.
  const own = run.children.findLast(({ name }) => name === "rPr");
  const characterStyles = styles.chain("character", valueOf(own, "rStyle")).map((style) => find(style, "rPr"));
  const layers = [own, ...characterStyles, ...scope.inherited, styles.defaults];
  if (!isOn(winning(layers, "vanish"))) {
    for (const drawing of run.children.filter(({ name }) => /^(?:drawing|pict|object)$/.test(name))) {
      noteGraphics(drawing, reading);
      line.drawings.push(drawing);
    }
  }
  const isFieldCode = line.fields.includes("begin") && find(run, "t") !== undefined;
  for (const { attributes: { fldCharType } } of all(run, "fldChar")) {
    if (fldCharType !== "begin") line.fields.pop();
    if (fldCharType === "begin" || fldCharType === "separate") line.fields.push(fldCharType);
  }
  if (!isFieldCode && styles.shows(layers, scope.back)) {
    const text = run.children.map((child) => contentOf(child, scope)).join("");
    if (isOn(winning(layers, "strike")) || isOn(winning(layers, "dstrike"))) return struck(text);
    // A raised digit would otherwise become one more digit of a number before it.
    return /^\d/.test(text) && winning(layers, "vertAlign")?.attributes.val === "superscript" ? `^${text}` : text;
  }
  const hidden = run.children.map((child) => child.name === "t" ? child.text : CHARACTERS.get(child.name) ?? "").join(
    "",
  );
  reading.hide(hidden);
  // A white space still parts two words.
  return /^\s+$/.test(hidden) ? " " : "";
}

function fractionText(fraction: Node, scope: Scope, line: Line): string {
  return ["num", "den"].map((name) => inlineText(find(fraction, name), scope, line).trim())
    .map((text) => /^[\w.]*$/.test(text) ? text : `(${text})`).join("/");
}

/** The text that shows in a paragraph. */
export function inlineText(parent: Node | undefined, scope: Scope, line: Line): string {
  return parent?.children.map((node) => {
    if (node.name === "r") return runText(node, scope, line);
    if (node.name === "hyperlink") return linked(inlineText(node, scope, line), scope.part.url(node.attributes.id));
    if (WRAPPERS.test(node.name)) return inlineText(node, scope, line);
    if (node.name === "f") return ` ${fractionText(node, scope, line)} `;
    if (EQUATION.test(node.name)) return `${inlineText(node, scope, line).trim()} `;
    if (node.name !== "pPr") scope.reading.hide(wordsOf(node));
    return "";
  }).join("") ?? "";
}
