import type { Config } from "../config/config.ts";
import { isLoopback } from "../support/hostname.ts";
import type { Flags } from "./arguments.ts";
import { sourceGrant } from "./grants.ts";

const COMMA_IN_CODE_PATH = "Postern lies in a path with a comma, which Deno cannot grant, so files are read with no " +
  "Worker and no cap on memory. Move it to another folder.";

/** Sentences about settings that Postern can run with, but that may not do what the operator thinks. */
export function cautionsAbout(
  { accounts, baseUrl, attachDir, saveDir, stateDir, transport }: Config,
  { sandbox }: Flags,
): string[] {
  const { protocol, hostname } = new URL(baseUrl);
  const isInTheClear = !accounts && !sandbox && protocol === "http:" && !isLoopback(hostname);
  return [
    ...sourceGrant() === undefined && import.meta.url.startsWith("file:") ? [COMMA_IN_CODE_PATH] : [],
    ...isInTheClear ? ["RELOOP_BASE_URL is not https, so keys travel unencrypted."] : [],
    ...attachDir && transport === "http" ? ["POSTERN_ATTACH_DIR has no effect over HTTP."] : [],
    ...saveDir && transport === "http" ? ["POSTERN_SAVE_DIR has no effect over HTTP."] : [],
    ...stateDir && transport === "http" && !accounts ? ["POSTERN_STATE_DIR has no effect for Reloop over HTTP."] : [],
  ];
}
