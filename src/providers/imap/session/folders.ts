import type { ListResponse } from "imapflow";
import { specialUse } from "./library.ts";

/** A folder as it was when it was opened. A UID means something only together with both. */
export interface Place {
  path: string;
  uidValidity: bigint;
}

/** What a folder is for. `all` is Gmail's All Mail, which holds the mail of every label. */
export type Role = "inbox" | "sent" | "drafts" | "archive" | "trash" | "spam" | "all";

/** A folder that can be opened. */
export interface ImapFolder {
  path: string;
  /** The path with `/` between its levels, whatever the server puts there. */
  slashedPath: string;
  /** At most one folder has each role. */
  role?: Role;
  /** Whether its flags or its name, in any language, could make it Sent or Drafts, now or once another has gone. */
  mayHoldOwnMail: boolean;
  unread?: number;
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

/** The folders in a listing. imapflow has chosen the special ones, by their flags and then by their names. */
export function foldersOf(listing: ListResponse[]): ImapFolder[] {
  const canOpen = ({ flags }: ListResponse): boolean => ![...flags].some((flag) => /^\\noselect$/i.test(flag));
  return listing.filter(canOpen).map((entry) => ({
    path: entry.path,
    slashedPath: [...entry.parent, entry.name].join("/"),
    role: ROLES[entry.specialUse ?? ""],
    mayHoldOwnMail: [entry.specialUse, specialUse(true, entry).flag, specialUse(false, entry).flag]
      .some((flag) => flag === "\\Sent" || flag === "\\Drafts"),
    unread: entry.status?.unseen,
  }));
}
