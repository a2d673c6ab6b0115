import type { ImapFlow, ListResponse, StatusObject } from "imapflow";
import { specialUse } from "./library.ts";

/** A folder as it was when it was opened. A UID means something only together with both. */
export interface Place {
  path: string;
  uidValidity: bigint;
}

/** What a folder is for. `all` is Gmail's All Mail, which holds the mail of every label. */
export type Role = "inbox" | "sent" | "drafts" | "archive" | "trash" | "spam" | "all";

/** What a server tells of a folder without opening it. */
export type FolderStatus = Pick<StatusObject, "messages" | "uidNext" | "uidValidity" | "highestModseq" | "unseen">;

/** A folder that can be opened. */
export interface ImapFolder {
  path: string;
  /** The path with `/` between its levels, whatever the server puts there. */
  slashedPath: string;
  /** At most one folder has each role. */
  role?: Role;
  /** Its role, or that of the folder it lies under, or the one that its name gives it. Mail programs each make their own. */
  kind?: Role;
  /** Whether its flags or its name, in any language, could make it Sent or Drafts, now or once another has gone. */
  mayHoldOwnMail: boolean;
  /**
   * Whether its mail is the person's and is stored here. It is not in someone else's folder, nor in a view of other
   * folders, such as one of all starred mail.
   */
  isPersonal: boolean;
  /** Only in a listing that asked for it, and that the server gave it in. */
  status?: FolderStatus;
}

const ROLES: Record<string, Role> = {
  "\\Inbox": "inbox",
  "\\Sent": "sent",
  "\\Drafts": "drafts",
  "\\Archive": "archive",
  "\\Trash": "trash",
  "\\Junk": "spam",
  "\\All": "all",
};

const VIEW_FLAGS = ["\\All", "\\Flagged", "\\Important", "\\Starred"];

/** A folder belongs to the namespace with the longest prefix that fits. On Cyrus the shared one has none. */
function isInOwnNamespace({ path }: ListResponse, namespaces: ImapFlow["namespaces"]): boolean {
  const { personal, other, shared } = namespaces ?? {};
  const fit = (list: { prefix: string }[]): number =>
    Math.max(-1, ...list.filter(({ prefix }) => path.startsWith(prefix)).map(({ prefix }) => prefix.length));
  return path === "INBOX" || fit(personal || []) >= fit([...other || [], ...shared || []]);
}

/** The role that a folder would have if no other had it. Deep in a tree, a name such as Drafts is the person's own. */
function ownKindOf(entry: ListResponse): Role | undefined {
  const { flag = "", source } = specialUse(true, entry);
  const isAtTop = entry.parent.length === 0 || entry.parent.join() === "INBOX";
  const kind = ROLES[entry.specialUse ?? (source === "extension" || (source === "name" && isAtTop) ? flag ?? "" : "")];
  return kind === "inbox" || kind === "all" ? undefined : kind;
}

/** The folders in a listing. imapflow has chosen the special ones, by their flags and then by their names. */
export function foldersOf(listing: ListResponse[], namespaces: ImapFlow["namespaces"]): ImapFolder[] {
  const canOpen = ({ flags }: ListResponse): boolean => ![...flags].some((flag) => /^\\noselect$/i.test(flag));
  const levelsOf = ({ parent, name }: ListResponse): string[] => [...parent, name];
  const kinds = new Map(listing.map((entry) => [levelsOf(entry).join("/"), ownKindOf(entry)]));
  const kindOf = (levels: string[]): Role | undefined =>
    levels.map((_, depth) => kinds.get(levels.slice(0, depth + 1).join("/"))).find(Boolean);
  return listing.filter(canOpen).map((entry) => ({
    path: entry.path,
    slashedPath: levelsOf(entry).join("/"),
    role: ROLES[entry.specialUse ?? ""],
    kind: ROLES[entry.specialUse ?? ""] ?? kindOf(levelsOf(entry)),
    mayHoldOwnMail: [entry.specialUse, specialUse(true, entry).flag, specialUse(false, entry).flag]
      .some((flag) => flag === "\\Sent" || flag === "\\Drafts"),
    isPersonal: isInOwnNamespace(entry, namespaces) && !VIEW_FLAGS.some((flag) => entry.flags.has(flag)),
    status: entry.status,
  }));
}
