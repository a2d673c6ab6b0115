import { type Finding, PROFILES, type Provider } from "../../backend/provider.ts";
import type { Accounts } from "../../config/account.ts";
import type { Logger } from "../../support/logger.ts";
import type { Services } from "./services.ts";

async function load(accounts: Accounts, stateDir: string | undefined, logger: Logger): Promise<Services> {
  // TLS seeds its random numbers at first use, for 40 ms. Making a key does that on another thread while the code loads.
  crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, false, ["sign"]);
  const { createServices } = await import("./services.ts");
  const all = accounts.map((account) => createServices(account, stateDir, logger));
  return all.length === 1 ? all[0]! : (await import("./accounts/mod.ts")).joinAccounts(all);
}

/** A person's own mailboxes as a provider. imapflow and nodemailer load with the first call. */
export function createImap(accounts: Accounts, stateDir: string | undefined, logger: Logger): Provider {
  let loading: Promise<Services> | undefined;
  const services = (): Promise<Services> => loading ??= load(accounts, stateDir, logger);
  return {
    capabilities: new Set(PROFILES.mailbox),
    wording: {
      name: `the user's own ${accounts.length > 1 ? "mailboxes" : "mailbox"}`,
      whereToLook: "the user's mail program",
      credential: "Postern's HTTP token",
    },
    open: async (_caller, call) => (await services()).open(call),
    async *probe(): AsyncGenerator<Finding> {
      yield* (await services()).probe();
    },
    hurry: () => void loading?.then((loaded) => loaded.hurry()),
    async close(): Promise<void> {
      await (await loading)?.close();
    },
  };
}
