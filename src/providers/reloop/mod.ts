import type { Call, Caller, Finding, Provider } from "../../backend/provider.ts";
import { type Config, DEFAULT_BASE_URL, DEFAULT_TIMEOUT_MS, TOOLSETS } from "../../config/config.ts";
import { SettingError } from "../../config/parsers.ts";
import { isLoopback } from "../../support/hostname.ts";
import type { Logger } from "../../support/logger.ts";
import { once } from "../../support/once.ts";
import type { Upstream } from "./request.ts";
import type { ReloopServices } from "./services.ts";

const PLAUSIBLE_KEY = /^rl_[A-Za-z0-9_-]{8,125}$/;

/** Only Reloop knows whether a key is valid. The id is the key, as the upstream keys of earlier releases derive from it. */
function callerOf(key: string | undefined): Caller | undefined {
  return key !== undefined && PLAUSIBLE_KEY.test(key) ? { id: key, signingKey: key, secrets: [key] } : undefined;
}

function localCaller(key: string | undefined): Caller {
  const caller = callerOf(key);
  if (caller) return caller;
  const problem = key
    ? "is not a Reloop API key, which is rl_ and then letters, digits, _ or -"
    : "is not set, and neither is POSTERN_ACCOUNT";
  throw new SettingError(
    `RELOOP_API_KEY ${problem}. For Reloop, create a key in its dashboard. For your own mailbox, set POSTERN_ACCOUNT ` +
      "and POSTERN_PASSWORD. Or try Postern with --sandbox.",
  );
}

function variablesOf({ baseUrl, timeoutMs, nativeScheduling }: Config): Record<string, string> {
  return {
    ...baseUrl === DEFAULT_BASE_URL ? {} : { RELOOP_BASE_URL: baseUrl },
    ...timeoutMs === DEFAULT_TIMEOUT_MS ? {} : { RELOOP_TIMEOUT_MS: String(timeoutMs) },
    ...nativeScheduling ? { POSTERN_NATIVE_SCHEDULING: "true" } : {},
  };
}

function quietCall(call: Pick<Call, "signal" | "meterReply">): Call {
  return { ...call, warn() {}, progress() {} };
}

/** Reloop as a provider. The origin is fixed here, and no call can change it. */
export function createReloop(config: Config, logger: Logger, standIn?: Upstream["fetch"]): Provider {
  const { baseUrl, timeoutMs } = config;
  const { protocol, hostname, port } = new URL(baseUrl);
  const isInTheClear = protocol === "http:" && !isLoopback(hostname);
  const upstream: Upstream = { baseUrl, timeoutMs, logger, fetch: standIn ?? ((url, init) => fetch(url, init)) };
  const opener = once(async () => (await import("./services.ts")).createOpener(upstream, config));
  const open = async (caller: Caller, call: Call): Promise<ReloopServices> => (await opener())(caller, call);
  return {
    capabilities: new Set(["contacts", "domains", "many_mailboxes", "templates", "scheduling"]),
    wording: { name: "Reloop", whereToLook: "Reloop's dashboard", credential: "a Reloop API key" },
    hosts: [`${hostname}:${port || (protocol === "https:" ? 443 : 80)}`],
    files: [],
    cautions: isInTheClear ? ["RELOOP_BASE_URL is not https, so keys travel unencrypted."] : [],
    // The placeholder is not a plausible key, so that forgetting to replace it is caught at start.
    secret: { variable: "RELOOP_API_KEY", placeholder: "YOUR_RELOOP_API_KEY", name: "key" },
    variables: variablesOf(config),
    localCaller,
    requireHttpSettings() {},
    authenticate: callerOf,
    async verify(caller, call): Promise<void> {
      const { verifyKey } = await import("./probes.ts");
      await verifyKey(await open(caller, quietCall(call)));
    },
    open,
    async *probe(caller): AsyncGenerator<Finding> {
      const { probe } = await import("./probes.ts");
      const services = await open(caller, quietCall({ signal: new AbortController().signal }));
      yield* await probe(services, config.toolsets ?? TOOLSETS, standIn ? "the sandbox" : baseUrl);
    },
    close: () => Promise.resolve(),
  };
}
