import { type Call, type Caller, type Fetch, type Finding, PROFILES, type Provider } from "../../backend/provider.ts";
import type { Config } from "../../config/config.ts";
import { TOOLSETS } from "../../config/settings.ts";
import type { Logger } from "../../support/logger.ts";
import { once } from "../../support/once.ts";
import type { ReloopServices } from "./services.ts";

/** Reloop as a provider. The origin is fixed here, and no call can change it. */
export function createReloop(config: Config, logger: Logger, standIn?: Fetch): Provider {
  const opener = once(async () => (await import("./services.ts")).createOpener(config, logger));
  const usualFetch: Fetch = standIn ?? ((url, init) => fetch(url, init));
  const open = async (caller: Caller, call: Call, fetch: Fetch = usualFetch): Promise<ReloopServices> =>
    (await opener())(caller, call, fetch);
  return {
    capabilities: new Set(PROFILES.platform),
    wording: { name: "Reloop", whereToLook: "Reloop's dashboard", credential: "a Reloop API key" },
    open,
    async *probe(caller): AsyncGenerator<Finding> {
      const { probe } = await import("./probes.ts");
      const services = await open(caller, { signal: new AbortController().signal, warn() {}, progress() {} });
      yield* await probe(services, config.toolsets ?? TOOLSETS, standIn ? "the sandbox" : config.baseUrl);
    },
    hurry() {},
    close: () => Promise.resolve(),
  };
}
