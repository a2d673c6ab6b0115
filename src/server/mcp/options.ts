import type { Fetch } from "../../backend/provider.ts";
import type { Config } from "../../config/config.ts";
import type { Reader } from "../../files/types.ts";
import type { Logger } from "../../support/logger.ts";
import type { Tool } from "../../tools/define_tool.ts";

/** What to serve, and how. */
export interface ServerOptions {
  /** The operator's settings. */
  config: Config;
  /** Where to log. */
  logger: Logger;
  /** The tools to serve, which `config` may narrow. The built-in ones by default. */
  tools?: readonly Tool[];
  /** Makes the requests to the base URL. The global `fetch` by default. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** A sentence that the model is told when it connects and after each send. */
  notice?: string;
}

/** What a transport gives one call to work with, so that it can count the work against its limits. */
export interface CallResources {
  /** Makes the call's requests to the mail service. */
  fetch?: Fetch;
  /** Shapes its bodies and reads its files. On this thread when absent. */
  reader?: Reader;
}
