import { painted, WHITE } from "../office/colour.ts";
import { all, below, find, type Node } from "../office/xml.ts";
import { blockLines, inSection, linesOf } from "./blocks.ts";
import { type BodyReader, layoutOf, type Masters } from "./body.ts";
import { hideShape } from "./chart.ts";
import { type Scope, wordsIn } from "./scope.ts";
import { points } from "./styles.ts";

/** Shows a text document as it reads with its tracked changes accepted: body, notes, headers and footers. */
export class TextReader implements BodyReader {
  readonly #notes: NonNullable<Scope["notes"]> = [];
  /** The master pages that shown text is on. The others are not displayed. */
  readonly #used = new Set<Node>();
  #page: Scope;

  constructor(private readonly scope: Scope, private readonly masters: Masters) {
    this.#page = this.#on(undefined);
  }

  take(node: Node, sections: Node[]): void {
    const { reading, deletions } = this.scope;
    if (node.name === "tracked-changes") {
      for (const { attributes } of node.children.filter((region) => find(region, "deletion"))) {
        deletions.all.add(attributes.id);
      }
      for (const deletion of below(node, "deletion")) {
        for (const block of deletion.children) if (block.name !== "change-info") reading.hide(wordsIn(block));
      }
      return;
    }
    const inside = () =>
      sections.reduce((scope: Scope | undefined, section) => scope && inSection(section, scope), this.#page);
    if (!inside()) return hideShape(node, this.scope);
    if (/^(?:p|h|list|table)$/.test(node.name)) this.#turnPage(node);
    for (const line of linesOf(node, inside()!)) reading.show(line);
  }

  finish(): void {
    const { reading } = this.scope;
    reading.show("");
    for (const { note, mark } of this.#notes) {
      const isComment = note.name === "annotation";
      const back = isComment ? [WHITE] : this.#page.back;
      const lines = blockLines(isComment ? note : find(note, "note-body"), { ...this.#page, back });
      reading.show(`${mark}: ${isComment ? "Comment: " : ""}${[...lines].join("\n").trim()}`);
    }
    for (const master of this.#used) {
      const next = this.masters.pages.get(master.attributes["next-style-name"]);
      if (next) this.#used.add(next);
    }
    const lines = [...this.masters.pages.values()].flatMap((master) =>
      ["Header", "Footer"].flatMap((kind) => this.#margins(master, kind))
    );
    for (const line of new Set(lines)) reading.show(line);
  }

  #margins(master: Node, kind: string): string[] {
    const { styles } = this.masters;
    const name = kind.toLowerCase();
    const page = this.#on(master);
    const layout = find(styles.get("page-layout", master.attributes["page-layout-name"]), `${name}-style`);
    const back = painted(styles.fillIn(find(layout, "header-footer-properties")?.attributes ?? {}), page.back);
    const isOn = (margin: Node | undefined): boolean => margin !== undefined && margin.attributes.display !== "false";
    return [name, `${name}-left`, `${name}-first`].flatMap((each) => all(master, each)).flatMap((margin) => {
      if (this.#used.has(master) && isOn(margin) && isOn(find(master, name))) {
        const text = [...blockLines(margin, { ...page, styles, back, notes: undefined })].join("\n").trim();
        return text === "" ? [] : `[${kind}] ${text}`;
      }
      this.scope.reading.hide(wordsIn(margin));
      return [];
    });
  }

  /** A paragraph or table starts a page of another master through its style. */
  #turnPage(block: Node): void {
    const first = block.name === "list" ? below(block, "p", "h")[0] : block;
    const chain = this.scope.styles.chain(
      block.name === "table" ? "table" : "paragraph",
      first?.attributes["style-name"],
    );
    const { pages } = this.masters;
    const named = pages.get(
      chain.map(({ attributes }) => attributes["master-page-name"]).find((name) => name !== undefined) ?? "",
    );
    const master = named ?? (this.#used.size === 0 ? pages.get("Standard") ?? pages.values().next().value : undefined);
    if (!master) return;
    this.#used.add(master);
    this.#page = this.#on(master);
  }

  #on(master: Node | undefined): Scope {
    const { styles } = this.masters;
    const layout = layoutOf(master, this.masters);
    const fill = styles.fillIn(layout) ?? styles.fillIn(styles.of("drawing-page", master?.attributes["style-name"]));
    return {
      ...this.scope,
      notes: this.#notes,
      look: styles.defaults("paragraph", "text"),
      back: painted(fill, [WHITE]),
      pageSize: Math.max(points(layout["page-width"]), points(layout["page-height"])) || this.scope.pageSize,
    };
  }
}
