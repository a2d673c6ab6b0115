import { type Finding, PROFILES, type Provider } from "../../backend/provider.ts";
import type { Account } from "../../config/account.ts";
import type { Logger } from "../../support/logger.ts";
import type { Services } from "./services.ts";

/** A person's own mailbox as a provider. imapflow and nodemailer load with the first call. */
export function createImap(account: Account, stateDir: string | undefined, logger: Logger): Provider {
  let loading: Promise<Services> | undefined;
  const services = (): Promise<Services> =>
    loading ??= import("./services.ts").then(({ createServices }) => createServices(account, stateDir, logger));
  return {
    capabilities: new Set(PROFILES.mailbox),
    wording: {
      name: "the user's own mailbox",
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
