// Which way a client can put a question before the person. Only what it declares counts, never its name.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type JSONRPCRequest,
  type Result,
  Server,
  type ServerCapabilities,
  type ServerContext,
} from "@modelcontextprotocol/server";

export const APPS_EXTENSION = "io.modelcontextprotocol/ui";
export const APP_TYPE = "text/html;profile=mcp-app";

export type Way = "form" | "card" | "none";

/** What a transport knows of a client before any request. */
export interface Link {
  era: "legacy" | "modern";
  /** Set for a 2025-era client over HTTP, whose handshake this server did not see and which it cannot send a form. */
  stateless?: { showsApps: boolean };
}

type Handler = (request: JSONRPCRequest, context: ServerContext) => Promise<Result>;

export function showsApps(capabilities: ClientCapabilities | undefined): boolean {
  const types = capabilities?.extensions?.[APPS_EXTENSION]?.mimeTypes;
  return Array.isArray(types) && types.includes(APP_TYPE);
}

function showsForms({ elicitation }: ClientCapabilities = {}): boolean {
  return Boolean(elicitation && (elicitation.form || !elicitation.url));
}

/** A server that tells of the card's resource only to a client that will be asked by card. */
export class AskingServer extends Server {
  /** That of the request which is being taken up. The SDK asks for the capabilities without saying for which. */
  #way: () => Way = () => "none";

  constructor(
    identity: Implementation,
    instructions: string,
    private readonly link: Link,
    private readonly mayAsk: boolean,
  ) {
    super(identity, { capabilities: { tools: {}, resources: {} }, instructions });
  }

  wayFor({ mcpReq }: ServerContext): Way {
    const { era, stateless } = this.link;
    if (!this.mayAsk) return "none";
    if (era === "legacy" && stateless) return stateless.showsApps ? "card" : "none";
    const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
    const declared = era === "modern" ? envelope?.[CLIENT_CAPABILITIES_META_KEY] : this.getClientCapabilities();
    return showsForms(declared) ? "form" : showsApps(declared) ? "card" : "none";
  }

  override getCapabilities(): ServerCapabilities {
    const { resources, ...others } = super.getCapabilities();
    if (this.#way() !== "card") return others;
    return { ...others, resources, extensions: { [APPS_EXTENSION]: {} } };
  }

  protected override _wrapHandler(method: string, handler: Handler): Handler {
    return super._wrapHandler(method, (request, context) => {
      this.#way = (): Way => this.wayFor(context);
      return handler(request, context);
    });
  }
}
