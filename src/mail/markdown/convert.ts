// @ts-types="@types/turndown"
import TurndownService from "turndown";
import type { Element } from "../dom.ts";
import type { DomElement } from "../parse.ts";
import { KEPT } from "./outline.ts";
import type { Page } from "./page.ts";
import { simplify } from "./simplify.ts";

/** A run of backticks that is longer than any in `code`, and at least `least` long. */
function fenceFor(code: string, least: number): string {
  return "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** A rule that wraps the content of `tag`. */
function rule(tag: string, wrap: (content: string, node: DomElement) => string): TurndownService.Rule {
  return {
    filter: (node: unknown): boolean => (node as DomElement).localName === tag,
    replacement: (content: string, node: unknown): string => wrap(content, node as DomElement),
  };
}

function createConverter(): TurndownService {
  const converter = new TurndownService({ headingStyle: "atx", emDelimiter: "*" });
  // Escapes cost tokens and corrupt codes. What must not render is dealt with on the finished text.
  converter.escape = (text: string): string => text;
  converter.addRule("strikethrough", rule("del", (content) => `~~${content}~~`));
  converter.addRule(
    "code",
    rule("code", (content) => {
      const [fence, padding] = [fenceFor(content, 1), content.includes("`") ? " " : ""];
      return fence + padding + content + padding + fence;
    }),
  );
  converter.addRule(
    "codeBlock",
    rule("pre", (content) => {
      const fence = fenceFor(content, 3);
      return `\n\n${fence}\n${content.trim()}\n${fence}\n\n`;
    }),
  );
  converter.addRule(
    "list",
    rule("ul", (content, { parentElement }) => {
      const gap = parentElement?.localName === "div" ? "\n\n" : "\n";
      // Webmail nests a list directly in a list, with no item around it.
      const indent = parentElement?.localName === "ul" ? "  " : "";
      return gap + content.trim().replace(/^(?=.)/gm, indent) + gap;
    }),
  );
  converter.addRule(
    "listItem",
    rule("li", (content, item) => {
      const marker = item.getAttribute("title")!;
      const lines = content.replaceAll(KEPT.newline, "\n").trim().split(/\n+/);
      return `\n${marker}${lines.join(`\n${" ".repeat(marker.length)}`)}\n`;
    }),
  );

  converter.addRule("heading", {
    filter: (node: unknown): boolean => /^h[1-6]$/.test((node as DomElement).localName),
    replacement: (content: string, node: unknown): string =>
      `\n\n${"#".repeat(Number((node as DomElement).localName[1]))} ${content.trim()}\n\n`,
  });
  // Rules are tried from the last added, and this is the commonest.
  converter.addRule("paragraph", rule("p", (content) => `\n\n${content.replaceAll(KEPT.newline, "\n")}\n\n`));
  return converter;
}

let converter: TurndownService | undefined;

/** The Markdown for `body`, from which hidden content and invisible characters are already gone. */
export function toMarkdown(body: Element, page: Page): string {
  converter ??= createConverter();
  const markdown = converter.turndown(simplify(body, page) as never);
  return markdown.replaceAll(KEPT.space, " ").replaceAll(KEPT.tab, "\t");
}
