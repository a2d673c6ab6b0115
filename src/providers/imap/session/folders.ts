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
  /** Whether its flags or its name, in any language, could make a mail program take it for someone's Sent or Drafts. */
  mayHoldOwnMail: boolean;
  /** Whether it is outside the personal namespace, where other people can read it. It then has no role and no kind. */
  isShared?: boolean;
  /**
   * Whether its mail is the person's and is stored here. It is not in someone else's folder, nor in a view of other
   * folders, such as one of all starred mail.
   */
  isPersonal: boolean;
  /** Only in a listing that asked for it, and that the server gave it in. */
  status?: FolderStatus;
}

/** The one folder that every server has, under this name. */
export const INBOX: ImapFolder = {
  path: "INBOX",
  slashedPath: "INBOX",
  role: "inbox",
  kind: "inbox",
  mayHoldOwnMail: false,
  isShared: false,
  isPersonal: true,
};

/** By flag, in lower case. The last two are XLIST's. */
const ROLES: Record<string, Role> = {
  "\\sent": "sent",
  "\\drafts": "drafts",
  "\\all": "all",
  "\\archive": "archive",
  "\\junk": "spam",
  "\\trash": "trash",
  "\\allmail": "all",
  "\\spam": "spam",
};
const ROLE_ORDER: (Role | undefined)[] = ["inbox", "sent", "drafts", "all", "archive", "spam", "trash", undefined];
const VIEW_FLAGS = ["\\all", "\\allmail", "\\flagged", "\\important", "\\starred"];

/** What speaks for a folder having a role, strongest first. A loose name is a known one with a word added. */
const GROUNDS = ["flag", "name", "loose name"] as const;

interface Claim {
  role: Role;
  ground: typeof GROUNDS[number];
}

/** A folder of a listing, before any role is given out. */
interface Listed extends Pick<ImapFolder, "path" | "status"> {
  levels: string[];
  flags: string[];
  isShared: boolean;
  byFlag?: Claim;
  byName?: Claim;
}

/** A folder belongs to the namespace with the longest prefix that fits. On Cyrus the shared one has none. */
function isInOwnNamespace({ pathAsListed, delimiter }: ListResponse, namespaces: ImapFlow["namespaces"]): boolean {
  const { personal, other, shared } = namespaces ?? {};
  // Prefixes are kept as the server encodes them, and a namespace's root may itself be a folder.
  const path = pathAsListed + (delimiter ?? "");
  const fit = (list: { prefix: string }[]): number =>
    Math.max(-1, ...list.filter(({ prefix }) => path.startsWith(prefix)).map(({ prefix }) => prefix.length));
  return fit(personal || []) >= fit([...other || [], ...shared || []]);
}

function listedOf(entry: ListResponse, namespaces: ImapFlow["namespaces"]): Listed {
  const flags = [...entry.flags].map((flag) => flag.toLowerCase());
  // XLIST may give the inbox a translated name, under which it cannot be opened.
  if (entry.path === "INBOX" || (entry.specialUse === "\\Inbox" && isInOwnNamespace(entry, namespaces))) {
    const byFlag: Claim = { role: "inbox", ground: "flag" };
    return { path: "INBOX", levels: ["INBOX"], flags, isShared: false, byFlag, status: entry.status || undefined };
  }
  // Flags count whatever the server announces: iCloud sets them without SPECIAL-USE.
  const flagged = Object.entries(ROLES).find(([flag]) => flags.includes(flag))?.[1];
  const { flag, source } = specialUse(false, entry);
  const named = ROLES[flag?.toLowerCase() ?? ""];
  return {
    path: entry.path,
    levels: [...entry.parent, entry.name],
    flags,
    isShared: !isInOwnNamespace(entry, namespaces),
    byFlag: flagged && { role: flagged, ground: "flag" },
    byName: named && { role: named, ground: source === "name" ? "name" : "loose name" },
    status: entry.status,
  };
}

/**
 * The claims that count. Deep in a tree, a name such as Archive is the person's own word. Some servers keep every folder
 * under a prefix, or under the inbox without saying so, which shows in there being no Sent folder beside it.
 */
function claimsOf(listed: Listed[], namespaces: ImapFlow["namespaces"]): Map<Listed, Claim> {
  const own = listed.filter(({ isShared }) => !isShared);
  const { prefix = "", delimiter } = namespaces?.personal?.[0] ?? {};
  const tops = ["", (delimiter ? prefix.split(delimiter) : []).filter(Boolean).join("/")];
  const isAtTop = ({ levels }: Listed): boolean => tops.includes(levels.slice(0, -1).join("/"));
  if (!own.some((folder) => isAtTop(folder) && (folder.byFlag ?? folder.byName)?.role === "sent")) tops.push("INBOX");
  return new Map(own.flatMap((folder) => {
    const claim = folder.byFlag ?? (isAtTop(folder) ? folder.byName : undefined);
    return claim ? [[folder, claim]] : [];
  }));
}

/** Gives each role to the folder with the strongest claim, then to the one nearest the top, then by the alphabet. */
function rolesOf(claims: Map<Listed, Claim>): Map<Listed, Role> {
  const ranked = [...claims].filter(([folder]) => canOpen(folder)).sort(([one, its], [other, theirs]) =>
    GROUNDS.indexOf(its.ground) - GROUNDS.indexOf(theirs.ground) || one.levels.length - other.levels.length ||
    one.path.localeCompare(other.path)
  );
  return new Map([...Map.groupBy(ranked, ([, { role }]) => role)].map(([role, [best]]) => [best![0], role]));
}

function canOpen({ flags }: Listed): boolean {
  return !flags.includes("\\noselect");
}

/**
 * The folders in a listing, those with a role first. imapflow's choice of roles is not taken: it gives them to other
 * people's folders and to nested ones, and may put a name before a flag.
 */
export function foldersOf(listing: ListResponse[], namespaces: ImapFlow["namespaces"]): ImapFolder[] {
  const listed = [
    ...new Map(listing.map((entry) => listedOf(entry, namespaces)).map((one) => [one.path, one])).values(),
  ];
  const claims = claimsOf(listed, namespaces);
  const roles = rolesOf(claims);
  const kinds = new Map(
    [...claims].filter(([folder, { ground }]) => ground !== "loose name" || roles.has(folder))
      .filter(([, { role }]) => role !== "inbox" && role !== "all")
      .map(([{ levels }, { role }]) => [levels.join("/"), role]),
  );
  const kindOf = ({ levels }: Listed): Role | undefined =>
    levels.map((_, depth) => kinds.get(levels.slice(0, depth + 1).join("/"))).find(Boolean);
  return listed.filter(canOpen).map((folder): ImapFolder => ({
    path: folder.path,
    slashedPath: folder.levels.join("/"),
    role: roles.get(folder),
    kind: folder.isShared ? undefined : roles.get(folder) ?? kindOf(folder),
    mayHoldOwnMail: [folder.byFlag, folder.byName].some((claim) => claim?.role === "sent" || claim?.role === "drafts"),
    isShared: folder.isShared,
    isPersonal: !folder.isShared && !VIEW_FLAGS.some((flag) => folder.flags.includes(flag)),
    status: folder.status,
  })).sort((one, other) =>
    ROLE_ORDER.indexOf(one.role) - ROLE_ORDER.indexOf(other.role) || one.slashedPath.localeCompare(other.slashedPath)
  );
}
