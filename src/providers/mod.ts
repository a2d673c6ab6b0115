import type { Fetch, Provider } from "../backend/provider.ts";
import type { Config } from "../config/config.ts";
import { createLogger, type Logger } from "../support/logger.ts";
import { createImap } from "./imap/mod.ts";
import { createReloop } from "./reloop/mod.ts";

/** What a provider is made from. */
export interface ProviderOptions {
  config: Config;
  logger?: Logger;
  /** Stands in for the global `fetch`. */
  fetch?: Fetch;
}

/** The mail service that the settings choose. */
export function createProvider(options: ProviderOptions): Provider {
  const { config, logger = createLogger({ level: "silent" }) } = options;
  return config.accounts
    ? createImap(config.accounts, config.stateDir, logger)
    : createReloop(config, logger, options.fetch);
}
