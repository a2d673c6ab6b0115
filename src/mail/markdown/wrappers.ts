// Mail filters rewrite each link to pass through their own host. Only hosts that are known to do so are seen through:
// if any "?url=" were believed, a sender's own site could pass for a bank's.

interface Wrapper {
  /** Matches the wrapper's host and the start of its path. */
  at: RegExp;
  destination(url: URL): string | undefined;
}

/** With two candidates there is no telling which the wrapper follows. */
function parameter(...names: string[]): Wrapper["destination"] {
  return ({ searchParams }) => {
    const values = names.flatMap((name) => searchParams.getAll(name));
    return values.length === 1 ? values[0] : undefined;
  };
}

function percentDecoded(text: string): string {
  return new URLSearchParams(`a=${text.replace(/[+&]/g, encodeURIComponent)}`).get("a")!;
}

function pathSegment(index: number): Wrapper["destination"] {
  return ({ pathname }) => percentDecoded(pathname.split("/")[index] ?? "");
}

/** Proofpoint's second format spells "%" as "-" and "/" as "_". */
function proofpointV2(url: URL): string {
  return percentDecoded(parameter("u")(url)?.replaceAll("-", "%").replaceAll("_", "/") ?? "");
}

/** Its third format moves some characters to the end and leaves a "*" for each, so the address is known only up to there. */
function proofpointV3({ href }: URL): string | undefined {
  const inner = /\/v3\/__(.*?)__;/.exec(href)?.[1];
  if (!inner?.includes("*")) return inner;
  return /^https?:\/+[^/*]+\/[^*]*\*/.exec(inner)?.[0];
}

const WRAPPERS: readonly Wrapper[] = [
  { at: /^[\w.-]+\.safelinks\.protection\.(?:outlook\.com|office365\.us)\//, destination: parameter("url") },
  { at: /^urldefense\.(?:proofpoint\.com|com|us)\/v1\//, destination: parameter("u") },
  { at: /^urldefense\.(?:proofpoint\.com|com|us)\/v2\//, destination: proofpointV2 },
  { at: /^urldefense\.(?:proofpoint\.com|com|us)\/v3\//, destination: proofpointV3 },
  { at: /^(?:www\.)?google\.com\/url$/, destination: parameter("q", "url") },
  { at: /^linkprotect\.cudasvc\.com\/url/, destination: parameter("a") },
  { at: /^[\w.-]+\.trendmicro\.com\/wis\/clicktime\//, destination: parameter("url") },
  { at: /^(?:protect2\.fireeye\.com|clicktime\.symantec\.com|lm?\.facebook\.com)\//, destination: parameter("u") },
  { at: /^secure-web\.cisco\.com\//, destination: pathSegment(2) },
  { at: /^[\w.-]+\.awstrack\.me\/L0\//, destination: pathSegment(2) },
  {
    at: /^(?:protect\.checkpoint\.com|url\.avanan\.click)\/v2\//,
    destination: ({ href }) => /\/___(.*?)___\./.exec(href)?.[1],
  },
];
/** A mail that went through several companies has a wrapper from each. */
const MAX_LAYERS = 4;
/** Clients and filters cut off anything longer. */
const MAX_WRAPPED_LENGTH = 8192;

function destinationOf(url: URL): URL | undefined {
  const wrapper = WRAPPERS.find(({ at }) => at.test(url.hostname + url.pathname));
  const destination = URL.parse(wrapper?.destination(url) ?? "");
  return destination && /^https?:$/.test(destination.protocol) ? destination : undefined;
}

/** Where `address` leads if it is a known wrapper's, or else `address` itself. */
export function unwrap(address: string): string {
  const outer = address.length <= MAX_WRAPPED_LENGTH ? URL.parse(address) : null;
  if (!outer) return address;
  let url = outer;
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const inner = destinationOf(url);
    if (!inner) break;
    url = inner;
  }
  if (url === outer) return address;
  // Decoding may bring out characters that would end the Markdown link.
  const escaped = url.href.replace(/[()[\]|`"\\]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  return escaped.replace(/\*$/, "…");
}
