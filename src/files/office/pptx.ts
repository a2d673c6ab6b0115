import type { Reading } from "../reading.ts";
import type { Part } from "./archive.ts";
import { type Paint, painted, WHITE } from "./colour.ts";
import { graphicsIn, hideWithGraphics, noteGraphics } from "./graphics.ts";
import { Theme } from "./theme.ts";
import { all, find, isTrue, type Node, wordsOf } from "./xml.ts";
import { type Frame, type Shape, shapesIn, treeOf } from "./drawing/placement.ts";
import { backOf, isOutOfSight } from "./drawing/layers.ts";
import { shapeLines } from "./drawing/shapes.ts";

const MASTER_STYLES = new Map([["title", "titleStyle"], ["body", "bodyStyle"]]);

interface Deck {
  reading: Reading;
  size: Frame;
  defaults: Node | undefined;
  /** The shapes that have been read. Those of a master or layout come up on many slides, and are given once. */
  shown: Set<Node>;
}

/** A shape, and the part through which its links are found. */
type Placed = Shape & { part: Part };

function placedIn(part: Part, theme: Theme, parents?: (Part | undefined)[]): Placed[] {
  return shapesIn(treeOf(part), theme, parents).map((shape) => ({ ...shape, part }));
}

/** The background that the slide sets, or else its layout or master. */
function groundOf(parts: (Part | undefined)[], theme: Theme): Paint {
  const background = parts.map((part) => find(part?.root, "cSld", "bg")).find(Boolean);
  const colour = theme.colourIn(find(background, "bgRef")) ?? theme.named("bg1") ?? WHITE;
  return painted(theme.fillIn(find(background, "bgPr")) ?? [colour], [WHITE]);
}

/** The shapes of the master and the layout that are drawn under a slide's own. Their placeholders are not. */
function sceneryOf([slide, layout, master]: (Part | undefined)[], theme: Theme): Placed[] {
  const inherits = (part: Part | undefined): boolean => isTrue(part?.root?.attributes.showMasterSp ?? "1");
  const parts = inherits(slide) ? [inherits(layout) ? master : undefined, layout] : [];
  return parts.flatMap((part) => part ? placedIn(part, theme) : []).filter(({ role }) => !role);
}

function slideLines(slide: Part, { reading, size, defaults, shown }: Deck): string[] {
  const [layout] = slide.related("slideLayout");
  const master = layout?.related("slideMaster")[0];
  const names = [slide, layout].map((part) => find(part?.root, "clrMapOvr", "overrideClrMapping")).find(Boolean);
  const theme = new Theme(master, (names ?? find(master?.root, "clrMap"))?.attributes);
  const ground = groundOf([slide, layout, master], theme);
  const shapes = [...sceneryOf([slide, layout, master], theme), ...placedIn(slide, theme, [layout, master])];
  noteGraphics(treeOf(slide), reading);
  return shapes.flatMap((shape, index) => {
    // A master holds "‹#›" where each slide's number goes.
    const isEmpty = /^\s*(?:‹#›\s*)?$/.test(wordsOf(shape.node)) && graphicsIn(shape.node).length === 0;
    if (isEmpty || shown.has(shape.node)) return [];
    if (isOutOfSight(shape, shapes.slice(index + 1), size)) {
      hideWithGraphics(shape.node, shape.part, reading);
      return [];
    }
    shown.add(shape.node);
    const back = backOf(shape, shapes.slice(0, index), ground);
    // A table in a placeholder takes its place, but not its bullets.
    const style = shape.node.name === "sp" && shape.role &&
      find(master?.root, "txStyles", MASTER_STYLES.get(shape.role) ?? "otherStyle");
    const lines = shapeLines(shape, { reading, theme, part: shape.part, back, lists: [style || defaults] });
    return shape.role === "title" && lines.length > 0 ? `# ${lines.join(" ")}` : lines;
  });
}

/** The speaker's notes, which PowerPoint shows under the slide. */
function notesLines(slide: Part, { reading }: Deck): string[] {
  return slide.related("notesSlide").flatMap((part) => {
    const theme = new Theme(part.related("notesMaster")[0]);
    return shapesIn(treeOf(part), theme).flatMap((shape) => {
      if (shape.role === "body") return shapeLines(shape, { reading, theme, part, back: [WHITE], lists: [undefined] });
      reading.judge(wordsOf(shape.node));
      return [];
    });
  });
}

/** Shows each slide that is not hidden, with its notes. */
export function readPresentation(presentation: Part, reading: Reading): void {
  const { root } = presentation;
  const { cx, cy } = find(root, "sldSz")?.attributes ?? {};
  const size = { x: 0, y: 0, width: Number(cx), height: Number(cy) };
  const deck: Deck = { reading, size, defaults: find(root, "defaultTextStyle"), shown: new Set() };
  for (const [index, { attributes }] of all(find(root, "sldIdLst"), "sldId").entries()) {
    const slide = presentation.byId(attributes.id);
    if (!slide) continue;
    for (const comments of slide.related("comments")) {
      reading.judge(wordsOf(comments.root));
      reading.notes.add("Some slides have comments, which are not shown.");
    }
    if (!isTrue(slide.root?.attributes.show ?? "1")) {
      for (const part of [slide, ...slide.related("notesSlide")]) hideWithGraphics(part.root, part, reading);
      continue;
    }
    const [lines, notes] = [slideLines(slide, deck), notesLines(slide, deck)];
    if (notes.length > 0) lines.push(`[Speaker's notes] ${notes.join("\n")}`);
    reading.show([`[Slide ${index + 1}]`, ...lines, ""].join("\n"));
  }
}
