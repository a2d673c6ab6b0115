import { sourceGrant } from "../../cli/grants.ts";

/** The Deno flags that the bundle runs under, besides its grants. */
export function bundleFlags(): string[] {
  return [
    // A client starts Postern in any project's folder, whose files must have no say. Nothing is ever fetched.
    ...["--no-prompt", "--no-config", "--no-lock", "--no-npm", "--no-remote"],
    // Deno would read every part of the bundle at the start. It can wait only where it may read them later.
    ...sourceGrant() ? ["--unstable-lazy-dynamic-imports"] : [],
  ];
}
