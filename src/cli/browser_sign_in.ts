// The person's part of an OAuth sign-in: a URL to open, and the loopback address that the browser comes back to.
import { setTimeout as sleep } from "node:timers/promises";
import type { Account } from "../config/account.ts";
import { SettingError } from "../config/parsers.ts";
import { signInByBrowser, signInByCode } from "../providers/imap/sign_in/issuer.ts";
import type { Tokens } from "../store/logins.ts";
import { isGranted } from "./permissions.ts";
import { say } from "./terminal.ts";

const WAIT_MINUTES = 15;
const LAST_PAGE_MS = 1000;

async function throughBrowser(account: Account, scopes: string): Promise<Tokens> {
  if (!isGranted({ name: "net", host: "127.0.0.1:0" })) {
    throw new SettingError("Postern is not permitted to listen for the browser. Add 127.0.0.1:0 to --allow-net.");
  }
  const redirect = Promise.withResolvers<URLSearchParams>();
  let expected: string | undefined;
  const listener = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const query = URL.parse(url)?.searchParams;
    // Any page or program can reach this port, and must not be able to end the sign-in.
    if (!expected || query?.get("state") !== expected) {
      return new Response("This is not the sign-in that Postern waits for.", { status: 400 });
    }
    redirect.resolve(query);
    return new Response("You can close this page. The terminal says how the sign-in went.");
  });
  const late = new SettingError(`Nobody signed in within ${WAIT_MINUTES} minutes. Nothing was kept.`);
  const timer = setTimeout(() => redirect.reject(late), WAIT_MINUTES * 60_000);
  // Microsoft's portal refuses to register the address, and Google prefers it to the name.
  const host = account.signIn!.issuer === "Google" ? "127.0.0.1" : "localhost";
  try {
    return await signInByBrowser(account, scopes, `http://${host}:${listener.addr.port}/`, (url, state) => {
      expected = state;
      say(`Open this in a browser on this machine, and sign in as ${account.address}:\n\n${url}\n`);
      return redirect.promise;
    });
  } finally {
    clearTimeout(timer);
    // The page must get out before the process ends, but a browser's spare connection must not hold that up.
    await Promise.race([listener.shutdown(), sleep(LAST_PAGE_MS)]);
  }
}

/** Has the person sign in and consent to `scopes`. */
export function signIn(account: Account, scopes: string, byCode: boolean): Promise<Tokens> {
  if (!byCode) return throughBrowser(account, scopes);
  const { issuer, deviceUrl } = account.signIn!;
  if (!deviceUrl) {
    throw new SettingError(
      issuer === "Google"
        ? "Google gives no device code for mail. Leave --device-code out."
        : "--device-code needs POSTERN_DEVICE_URL.",
    );
  }
  return signInByCode(account, scopes, (url, code) => say(`On any device, open ${url} and enter the code ${code}`));
}
