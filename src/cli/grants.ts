import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import type { Account } from "../config/account.ts";
import type { Config } from "../config/config.ts";
import { hostAndPort } from "../config/endpoint.ts";
import { type Env, SETTINGS } from "../config/settings.ts";
import { settingsIn } from "../config/twins.ts";
import { bracketed } from "../support/hostname.ts";
import type { Flags } from "./arguments.ts";
import { isGranted } from "./permissions.ts";
import { shellLine } from "./terminal.ts";

/** Always enough for the settings. A prefix is granted whole, so that a configuration outlives the adding of a setting. */
export const ENV_GRANT = `--allow-env=${[
  ...new Set(SETTINGS.map(({ name }) => name.replace(/^(RELOOP|POSTERN|MCP)_.*/, "$1_*"))),
]}`;

/** What a process must be allowed to reach, besides its settings. */
export interface Needs {
  /** Each is `host:port`. */
  net: string[];
  /** The hosts of the settings that are not needed, since the sandbox stands in for them. */
  unused: string[];
  read: string[];
  write: string[];
  /** Those that are no settings. */
  variables: string[];
}

function hostOf(url: string): string {
  const { protocol, hostname, port } = new URL(url);
  return `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
}

/** Every `host:port` that an account is served through. */
function hostsOfAccount({ imap, smtp, signIn, graphUrl }: Account): string[] {
  const urls = [signIn?.tokenUrl, graphUrl].filter((url) => url !== undefined);
  return [...[imap, ...smtp ? [smtp] : []].map(hostAndPort), ...urls.map(hostOf)];
}

function hostsOf({ accounts, baseUrl }: Config): string[] {
  return accounts ? [...new Set(accounts.flatMap(hostsOfAccount))] : [hostOf(baseUrl)];
}

/** What serving needs under these settings. */
export function needsOf(config: Config, env: Env, { sandbox, mail }: Flags): Needs {
  const hosts = hostsOf(config);
  const listener = config.transport === "http" ? [`${bracketed(config.host)}:${config.port}`] : [];
  const paths = settingsIn(env).filter(({ name, access }) => access && env[name]);
  return {
    net: [...sandbox ? [] : hosts, ...listener],
    unused: sandbox ? hosts : [],
    read: [...new Set(paths.map(({ name }) => env[name]!)), ...mail ? [mail] : []],
    write: paths.filter(({ access }) => access === "write").map(({ name }) => env[name]!),
    variables: [],
  };
}

/** Deno cannot name a path with a comma, so that takes its parent. */
function nameable(path: string): string {
  return path.includes(",") ? nameable(dirname(path)) : path;
}

/** The flag that lets these files and folders be read. */
export function readGrant(...paths: string[]): string {
  return `--allow-read=${paths.map(nameable).join(",")}`;
}

/** The narrowest Deno flags that meet the needs. */
function neededFlags({ net, read, write, variables }: Needs): string[] {
  return [
    ENV_GRANT,
    ...net.length > 0 ? [`--allow-net=${net.join(",")}`] : [],
    ...read.length > 0 ? [readGrant(...read)] : [],
    ...write.length > 0 ? [`--allow-write=${write.join(",")}`] : [],
    ...variables.length > 0 ? [`--allow-env=${variables.join(",")}`] : [],
  ];
}

/**
 * The flag by which Postern can start its Worker, which Deno loads as a file. It names `src`, or in the npm package `lib`:
 * in both, this code lies one folder down. Postern runs without it, so none is given where a comma in the path would
 * make it cover more than Postern's own code.
 */
export function sourceGrant(): string | undefined {
  const source = import.meta.url.startsWith("file:") && dirname(dirname(fileURLToPath(import.meta.url)));
  return source && !source.includes(",") ? readGrant(source) : undefined;
}

/** The Deno flags to serve under. */
export function grantFlags(needs: Needs): string[] {
  return [...neededFlags(needs), sourceGrant() ?? []].flat();
}

/** A line that names what is lacking and the exact flags to use, or undefined when all is granted. */
export function missingGrant(needs: Needs, unreadable: string[] = []): string | undefined {
  const lacking = [
    ...unreadable.length > 0 ? [`read ${unreadable.length > 3 ? "its variables" : unreadable.join(", ")}`] : [],
    ...needs.net.filter((host) => !isGranted({ name: "net", host })).map((host) => `use ${host}`),
    ...needs.read.filter((path) => !isGranted({ name: "read", path })).map((path) => `read ${path}`),
    ...needs.write.filter((path) => !isGranted({ name: "write", path })).map((path) => `write to ${path}`),
  ];
  if (lacking.length === 0) return undefined;
  return `Postern is not permitted to ${lacking.join(" or ")}. Run Deno with: ${shellLine(neededFlags(needs))}`;
}

/** A line about a network grant that is wider than the needs. Deno cannot list a grant, so the usual widenings are tried. */
export function wideGrant({ net, unused }: Needs): string | undefined {
  const wholeHosts = [...net, ...unused].map((host) => host.replace(/:\d+$/, ""));
  // A name that is never resolved or contacted: only a grant for everything covers it.
  if (!["anywhere.invalid", ...wholeHosts, ...unused].some((host) => isGranted({ name: "net", host }))) {
    return undefined;
  }
  const narrower = net.length > 0 ? `Use ${shellLine([`--allow-net=${net.join(",")}`])}` : "Drop --allow-net";
  return `The network grant is wider than needed. ${narrower}, so that Deno itself confines Postern.`;
}
