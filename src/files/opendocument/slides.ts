import { colord } from "colord";
import { BLACK, type Paint, painted, WHITE } from "../office/colour.ts";
import { backOf, isOutOfSight, isSpeck } from "../office/drawing/layers.ts";
import { EMU_A_POINT } from "../office/graphics.ts";
import { all, find, type Node } from "../office/xml.ts";
import { shapeLines } from "./blocks.ts";
import { type BodyReader, layoutOf, type Masters } from "./body.ts";
import { hideShape } from "./chart.ts";
import { type Scope, wordsIn } from "./scope.ts";
import { type Shape, shapesIn } from "./shapes.ts";
import { points } from "./styles.ts";

/** The automatic colour follows the shape's own fill or else the slide's, and not the shapes in between. */
function automaticInk({ fill }: Shape, ground: Paint): Paint {
  const back = painted(fill, ground);
  return back === "unknown" ? back : back.map((colour) => colord(colour).isDark() ? WHITE : BLACK);
}

/** Shows each slide that is not hidden, with its notes. The pages of a drawing are read the same way. */
export class SlideReader implements BodyReader {
  #count = 0;
  /** The shapes of each master that are drawn under a slide's own. Its placeholders are not. */
  readonly #scenery = new Map<Node | undefined, Shape[]>();
  /** A master's shapes come up on many slides, and are given once. */
  readonly #shown = new WeakSet<Shape>();

  constructor(private readonly scope: Scope, private readonly masters: Masters) {}

  take(page: Node): void {
    const { reading, styles } = this.scope;
    if (page.name !== "page") return reading.judge(wordsIn(page).trim());
    this.#count++;
    if (styles.of("drawing-page", page.attributes["style-name"]).visibility === "hidden") {
      return hideShape(page, this.scope);
    }
    for (const comment of all(page, "annotation")) {
      reading.judge(wordsIn(comment));
      reading.notes.add("Some slides have comments, which are not shown.");
    }
    const [lines, notes] = [this.#slideLines(page), this.#notesLines(page)];
    if (notes.length > 0) lines.push(`[Speaker's notes] ${notes.join("\n")}`);
    reading.show([`[Slide ${this.#count}]`, ...lines, ""].join("\n"));
  }

  finish(): void {
    for (const master of this.masters.pages.values()) this.scope.reading.judge(wordsIn(master).trim());
  }

  #sceneryOf(master: Node | undefined): Shape[] {
    if (!this.#scenery.has(master)) {
      const drawn = master?.children.filter(({ attributes }) => !attributes.class) ?? [];
      this.#scenery.set(master, shapesIn(drawn, { ...this.scope, styles: this.masters.styles }));
    }
    return this.#scenery.get(master)!;
  }

  #slideLines(page: Node): string[] {
    const { scope, masters } = this;
    const master = masters.pages.get(page.attributes["master-page-name"]);
    const own = scope.styles.of("drawing-page", page.attributes["style-name"]);
    const inherited = masters.styles.fillIn(masters.styles.of("drawing-page", master?.attributes["style-name"]));
    const ground = painted(
      scope.styles.fillIn(own) ?? (own["background-visible"] === "false" ? undefined : inherited),
      [WHITE],
    );
    const layout = layoutOf(master, masters);
    const [width = NaN, height = NaN] = ["page-width", "page-height"].map((side) => points(layout[side]) * EMU_A_POINT);
    const scenery = own["background-objects-visible"] === "false" ? [] : this.#sceneryOf(master);
    const shapes = [...scenery, ...shapesIn(page.children, scope)];
    return shapes.flatMap((shape, index) => {
      const { node, frame } = shape;
      const isObject = find(node, "object") !== undefined;
      if (this.#shown.has(shape) || node.attributes.placeholder === "true") return [];
      const hasWords = isObject || wordsIn(node).trim() !== "";
      if (
        hasWords &&
        (isOutOfSight(shape, shapes.slice(index + 1), { x: 0, y: 0, width, height }) || (isObject && isSpeck(frame)))
      ) {
        hideShape(node, scope);
        return [];
      }
      this.#shown.add(shape);
      const styles = index < scenery.length ? masters.styles : scope.styles;
      const back = hasWords ? backOf(shape, shapes.slice(0, index), ground) : ground;
      const lines = [...shapeLines(shape, { ...scope, styles, back, automaticInk: automaticInk(shape, ground) })];
      return node.attributes.class === "title" && lines.length > 0 ? `# ${lines.join(" ")}` : lines;
    });
  }

  #notesLines(page: Node): string[] {
    return shapesIn(find(page, "notes")?.children ?? [], this.scope).flatMap((shape) => {
      if (shape.node.attributes.class === "notes" && !shape.isHidden) {
        return [...shapeLines(shape, { ...this.scope, back: painted(shape.fill, [WHITE]) })];
      }
      this.scope.reading.judge(wordsIn(shape.node).trim());
      return [];
    });
  }
}
