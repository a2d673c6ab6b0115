import type { Config } from "../../../config/config.ts";
import type { Narrowing } from "../../mcp/catalogue.ts";

/** The levels of access, narrowest first. Each is also the name of the scope that it adds to the one before. */
export const SCOPES = ["read", "draft", "send"] as const;

/** How much a sign-in may do. */
export type Access = typeof SCOPES[number];

/**
 * What each level takes away. None holds a `false`, so none can undo a narrowing by the operator or a header. Each
 * takes all that the wider ones do: `readOnly` alone would let a custom tool with a wrong hint send.
 */
export const NARROWING: Record<Access, Narrowing> = {
  read: { readOnly: true, draftsOnly: true },
  draft: { draftsOnly: true },
  send: {},
};

/** A level and all that are narrower. */
export function upTo(access: Access): Access[] {
  return SCOPES.slice(0, SCOPES.indexOf(access) + 1);
}

/** The widest level that a `scope` parameter names, if any. Clients add others, such as `offline_access`. */
export function widestIn(scope: string | undefined): Access | undefined {
  return SCOPES.findLast((access) => scope?.split(" ").includes(access));
}

/** The levels that a person can choose from: no more than the client asked for, or than the operator allows. */
export function choicesFor(asked: Access | undefined, { readOnly, draftsOnly }: Config): Access[] {
  const allowed = upTo(readOnly ? "read" : draftsOnly ? "draft" : "send");
  return upTo(asked ?? "send").filter((access) => allowed.includes(access));
}
