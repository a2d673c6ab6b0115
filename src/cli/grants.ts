import { dirname } from "node:path";
import type { Config } from "../config/config.ts";
import { bracketed } from "../support/hostname.ts";
import type { Flags } from "./arguments.ts";
import { shellLine } from "./terminal.ts";

/** Always enough for the environment. */
export const ENV_GRANT = "--allow-env=RELOOP_*,POSTERN_*,MCP_*,HOST,PORT,LOG_LEVEL";

/** What a process must be allowed to reach, besides its variables. */
export interface Needs {
  /** Each is `host:port`. */
  net: string[];
  read?: string;
}

function hostAndPort(baseUrl: string): string {
  const { protocol, hostname, port } = new URL(baseUrl);
  return `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
}

/** What serving needs under these settings. */
export function needsOf(config: Config, { sandbox, mail }: Flags): Needs {
  const upstream = hostAndPort(config.baseUrl);
  const listener = `${bracketed(config.host)}:${config.port}`;
  return { net: [...sandbox ? [] : [upstream], ...config.transport === "http" ? [listener] : []], read: mail };
}

/** The flag that lets one file or folder be read. Deno cannot name a path with a comma, so that takes its parent. */
export function readGrant(path: string): string {
  return path.includes(",") ? readGrant(dirname(path)) : `--allow-read=${path}`;
}

/** The narrowest Deno flags that meet the needs. */
export function grantFlags({ net, read }: Needs): string[] {
  return [ENV_GRANT, ...net.length > 0 ? [`--allow-net=${net.join(",")}`] : [], ...read ? [readGrant(read)] : []];
}

/** Whether Deno allows this without asking. */
export function isGranted(permission: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.querySync(permission).state === "granted";
}

/** A line that names what is lacking and the exact flags to use, or undefined when all is granted. */
export function missingGrant(needs: Needs, unreadable: string[] = []): string | undefined {
  const lacking = [
    ...unreadable.length > 0 ? [`read ${unreadable.length > 3 ? "its variables" : unreadable.join(", ")}`] : [],
    ...needs.net.filter((host) => !isGranted({ name: "net", host })).map((host) => `use ${host}`),
    ...needs.read && !isGranted({ name: "read", path: needs.read }) ? [`read ${needs.read}`] : [],
  ];
  if (lacking.length === 0) return undefined;
  return `Postern is not permitted to ${lacking.join(" or ")}. Run Deno with: ${shellLine(grantFlags(needs))}`;
}

/** A line about a network grant that is wider than the needs. Deno cannot list a grant, so the usual widenings are tried. */
export function wideGrant({ net }: Needs, baseUrl: string): string | undefined {
  const wholeHosts = [new URL(baseUrl).hostname, ...net.map((host) => host.replace(/:\d+$/, ""))];
  const unusedUpstream = [hostAndPort(baseUrl)].filter((host) => !net.includes(host));
  // A name that is never resolved or contacted: only a grant for everything covers it.
  if (!["anywhere.invalid", ...wholeHosts, ...unusedUpstream].some((host) => isGranted({ name: "net", host }))) {
    return undefined;
  }
  const narrower = net.length > 0 ? `Use ${shellLine([`--allow-net=${net.join(",")}`])}` : "Drop --allow-net";
  return `The network grant is wider than needed. ${narrower}, so that Deno itself confines Postern.`;
}
