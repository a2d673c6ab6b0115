import { resolve } from "node:path";
import process from "node:process";
import type { Caller, Finding, Provider } from "../../backend/provider.ts";
import { SettingError } from "../../config/parsers.ts";
import type { Logger } from "../../support/logger.ts";
import { type Account, accountVariables } from "./account.ts";
import { hostAndPort } from "./endpoint.ts";
import type { Services } from "./services.ts";

const PLACEHOLDER = "YOUR_APP_PASSWORD";

/** Reached on first use, since importing it would add 3 MB to every start. */
function nodeCrypto(): typeof import("node:crypto") {
  return process.getBuiltinModule("node:crypto");
}

function sha256(text: string): Uint8Array {
  return nodeCrypto().createHash("sha256").update(text).digest();
}

/** Sent mail carries hashes of the id, so it holds nothing of the password or the token, and outlives both. */
function callerOf({ address, httpToken }: Account, signingKey: string): Caller {
  return { id: `imap:${address.toLowerCase()}`, signingKey, secrets: httpToken ? [httpToken()] : [] };
}

function requirePassword({ password }: Account): void {
  if (password && password() !== PLACEHOLDER) return;
  throw new SettingError("POSTERN_PASSWORD is not set. Give it the account's password, or an app password.");
}

/** A person's own mailbox as a provider. imapflow and nodemailer load with the first call. */
export function createImap(account: Account, logger: Logger): Provider {
  const { imap, smtp, httpToken } = account;
  const caFile = account.caFile && resolve(account.caFile);
  let loading: Promise<Services> | undefined;
  const services = (): Promise<Services> =>
    loading ??= import("./services.ts").then(({ createServices }) => createServices(account, logger));
  return {
    capabilities: new Set(),
    wording: {
      name: "the user's own mailbox",
      whereToLook: "the user's mail program",
      credential: "Postern's HTTP token",
    },
    hosts: [...new Set([imap, ...smtp ? [smtp] : []].map(hostAndPort))],
    files: caFile === undefined ? [] : [caFile],
    cautions: [],
    secret: { variable: "POSTERN_PASSWORD", placeholder: PLACEHOLDER, name: "password" },
    // A client starts Postern in any folder, so the setting needs the whole path, as the grant does.
    variables: accountVariables({ ...account, caFile }),
    localCaller(): Caller {
      requirePassword(account);
      // Over stdio the process that asks a question is the one that gets the answer.
      return callerOf(account, crypto.getRandomValues(new Uint8Array(32)).toHex());
    },
    requireHttpSettings(): void {
      if (!httpToken) {
        throw new SettingError(
          "POSTERN_HTTP_TOKEN is not set, so anyone who can reach the port could use this mailbox. " +
            "Set it to 32 or more random characters.",
        );
      }
      requirePassword(account);
    },
    authenticate(credential): Caller | undefined {
      // Hashes have one length, so the comparison gives away neither the token nor how long it is.
      const isToken = httpToken && credential !== undefined &&
        nodeCrypto().timingSafeEqual(sha256(credential), sha256(httpToken()));
      return isToken ? callerOf(account, sha256(`questions\n${credential}`).toHex()) : undefined;
    },
    // The token is Postern's own, so the mail server has no say in it.
    verify: () => Promise.resolve(),
    open: async (_caller, call) => (await services()).open(call),
    async *probe(): AsyncGenerator<Finding> {
      yield* (await services()).probe();
    },
    async close(): Promise<void> {
      await (await loading)?.close();
    },
  };
}
