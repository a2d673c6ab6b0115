// Dovecot cuts a file name that has no quotes at its first space, and only the part's own headers have the rest.
import type { FetchMessageObject as Row } from "imapflow";
import { layoutOf, nameOf, type Part, sectionOf } from "../../../files/parts/layout.ts";
import { takeApart } from "../../../files/parts/postal.ts";
import type { Connection } from "../session/connection.ts";
import { unlessUnsupported } from "../session/unsupported.ts";
import { attachmentOf, fetchParts } from "./parts.ts";

const MAX_NAMES = 50;
/** A name that has a space, or ends as the name of a file does. Asking after every name would double the commands. */
const WHOLE_NAME = /\s|\.(?!com$|net$|org$)(?:[a-z][a-z\d]{1,3}|7z)$/i;

function keyOf(node: Part): string {
  return `${sectionOf(node)}.mime`;
}

function doubtedIn({ bodyStructure }: Row): Part[] {
  const { texts, files } = layoutOf(bodyStructure);
  const mayBeCut = (node: Part): boolean => !WHOLE_NAME.test(nameOf(node) ?? " ") && !attachmentOf(node).inline;
  return [...texts, ...files].filter(mayBeCut).slice(0, MAX_NAMES);
}

/** Puts the whole file names into the structure of mails of the open folder. */
export async function completeNames(connection: Connection, rows: Row[]): Promise<void> {
  const plans = rows.map((row) => ({ row, nodes: doubtedIn(row) }));
  const wanted = plans.map(({ row, nodes }) => ({ row, parts: nodes.map((node) => ({ key: keyOf(node) })) }));
  const contents = await unlessUnsupported(fetchParts(connection, wanted));
  for (const { row, nodes } of plans) {
    for (const node of nodes) {
      const headers = contents?.get(row.uid)?.get(keyOf(node));
      const filename = headers && await takeApart(headers).then(({ root }) => nameOf(root), () => undefined);
      if (filename) node.dispositionParameters = { ...node.dispositionParameters, filename };
    }
  }
}
