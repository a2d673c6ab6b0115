// Settings for several accounts, each on a server of its own.
import { withTwinNames } from "../../src/config/twins.ts";
import { ACCOUNT, type MailServer } from "./mail_server.ts";

/** A server's one mailbox, under another address. */
export function envAs(address: string, server: MailServer) {
  return { ...server.env, POSTERN_ACCOUNT: address, POSTERN_LOGIN: ACCOUNT };
}

/** The same settings for the second account. */
export function asSecond(env: Record<string, string>) {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [withTwinNames(name, 2), value]));
}
