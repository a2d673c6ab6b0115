// Which parts of a mail are its text and which are its files, whether a server or Postern took it apart.

/** One part of a mail, with the names that imapflow gives to the fields of a BODYSTRUCTURE. */
export interface Part {
  /** Its section, such as `1.2`. */
  part?: string;
  type: string;
  parameters?: Record<string, string>;
  disposition?: string;
  dispositionParameters?: Record<string, string>;
  id?: string;
  encoding?: string;
  size?: number;
  childNodes?: Part[];
  /** Where it is at hand, and without its transfer encoding. */
  content?: Uint8Array;
  /** Whether `content` is only the start. */
  isCut?: boolean;
}

/** A mail's parts, sorted by what they are to its reader. */
export interface Layout {
  /** The parts that are shown as its text, in order. */
  texts: Part[];
  /** Everything else. An enclosed mail is one file, whatever it holds. */
  files: Part[];
}

/** Text parts past this many are listed as attachments. Apple Mail makes one for each run of text between files. */
const MAX_TEXT_PARTS = 20;
/** A few programs give the body itself a name, such as `message.txt`. */
const BODY_NAME = /^[^.]*$|\.(?:txt|html?)$/i;

/** The name by which a part is fetched. A mail that is not multipart has only the part 1. */
export function sectionOf(node: Part): string {
  return node.part ?? "1";
}

/** Whether a part only holds others. */
export function isMultipart(node: Part): boolean {
  return node.type.startsWith("multipart/");
}

/** The parts that hold no others, in order. */
export function leavesOf(node: Part): Part[] {
  return isMultipart(node) && node.childNodes?.length ? node.childNodes.flatMap(leavesOf) : [node];
}

/** The file name that the sender gave a part. */
export function nameOf(node: Part): string | undefined {
  return node.dispositionParameters?.filename || node.parameters?.name || undefined;
}

/** Whether a part is of a kind that can be a mail's text. */
export function isText(node: Part): boolean {
  return (node.type === "text/plain" || node.type === "text/html") && node.disposition !== "attachment";
}

function holds(node: Part, type: string): boolean {
  return isMultipart(node) ? (node.childNodes ?? []).some((child) => holds(child, type)) : node.type === type;
}

/** The children of a multipart that a mail program may show as text. */
function shownChildren({ type, parameters, childNodes = [] }: Part): (Part | undefined)[] {
  if (type === "multipart/alternative") {
    const html = childNodes.findLast((child) => holds(child, "text/html"));
    return [html, childNodes.findLast((child) => holds(child, "text/plain") && !holds(child, "text/html"))];
  }
  if (type === "multipart/related") {
    return [childNodes.find(({ id }) => id !== undefined && id === parameters?.start) ?? childNodes[0]];
  }
  // After a bounce's explanation come the report and the returned mail, which are not the bounce's own words.
  return type === "multipart/report" ? childNodes.slice(0, 1) : childNodes;
}

/** The same text again for another kind of reader, such as a watch. An invitation says more than the text does. */
function isSpareVersion(node: Part, parent: Part): boolean {
  return parent.type === "multipart/alternative" && /^text\/(?!calendar$)/.test(node.type) && !nameOf(node);
}

/** Apple Mail marks an attached text file as inline, so only its name tells it from more of the body. */
function bodyAmong(shown: Part[]): Part[] {
  const unnamed = shown.filter((node) => !nameOf(node)).slice(0, MAX_TEXT_PARTS);
  return unnamed.length > 0 ? unnamed : shown.slice(0, 1).filter((node) => BODY_NAME.test(nameOf(node)!));
}

/** Sorts the parts of a mail. */
export function layoutOf(root: Part | undefined): Layout {
  const [all, shownTexts]: [Part[], Part[]] = [[], []];
  const visit = (node: Part, mayShow: boolean): void => {
    if (!isMultipart(node)) {
      all.push(node);
      if (mayShow && isText(node)) shownTexts.push(node);
      return;
    }
    const shown = new Set(shownChildren(node));
    for (const child of node.childNodes ?? []) {
      if (shown.has(child) || !isSpareVersion(child, node)) visit(child, mayShow && shown.has(child));
    }
  };
  if (root) visit(root, true);
  const texts = bodyAmong(shownTexts);
  return { texts, files: all.filter((node) => !texts.includes(node)) };
}
