import type { Node } from "../office/xml.ts";
import type { Styles } from "./styles.ts";

/** Reads the body of one kind of file, a piece at a time, so that a long one is never held whole. */
export interface BodyReader {
  /** Takes a finished element. `around` has the containers that it lies in, outermost first. */
  take(node: Node, around: Node[]): void;
  /** Shows what has been held back. It is called when a limit has stopped the reading, too. */
  finish(): void;
}

/** The master pages of a file by name, and the styles that they use, which are not those of the content. */
export interface Masters {
  pages: Map<string | undefined, Node>;
  styles: Styles;
}

/** The size and the fill of a master's page. */
export function layoutOf(master: Node | undefined, { styles }: Masters): Node["attributes"] {
  return styles.of("page-layout", master?.attributes["page-layout-name"]);
}
