/** An element. Names of elements and attributes have lost their prefixes, which each program chooses freely. */
export interface Node {
  name: string;
  attributes: Readonly<Record<string, string | undefined>>;
  children: Node[];
  text: string;
}

/** The first element at the end of a path of names. */
export function find(node: Node | undefined, ...path: string[]): Node | undefined {
  for (const name of path) node = node?.children.find((child) => child.name === name);
  return node;
}

/** The children that have a name. */
export function all(node: Node | undefined, name: string): Node[] {
  return node?.children.filter((child) => child.name === name) ?? [];
}

/** The outermost elements below `node` that have one of `names`. */
export function below(node: Node | undefined, ...names: string[]): Node[] {
  return node?.children.flatMap((child) => names.includes(child.name) ? child : below(child, ...names)) ?? [];
}

/** The `val` attribute at the end of a path, which is where Office keeps most values. */
export function valueOf(node: Node | undefined, ...path: string[]): string | undefined {
  return find(node, ...path)?.attributes.val;
}

/** Whether an attribute says yes. */
export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true" || value === "on";
}

/** All the words below `node`, with a line for each paragraph. */
export function wordsOf(node: Node | undefined): string {
  if (!node) return "";
  if (node.name === "v") return `${node.text}\n`;
  if (/^(?:t|delText|text)$/.test(node.name) && node.children.length === 0) return node.text;
  return node.children.map(wordsOf).join("") + (/^(?:p|br|tab|comment|threadedComment)$/.test(node.name) ? "\n" : "");
}
