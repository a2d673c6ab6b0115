import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import { type Capability, PROFILES } from "../../backend/provider.ts";
import { once } from "../../support/once.ts";
import type { Offer, Tool } from "../../tools/define_tool.ts";
import generated from "../../tools/registry.json" with { type: "json" };
import { listingOf } from "./listing.ts";

/** A choice of fewer tools, or of less power. */
export interface Narrowing {
  toolsets?: readonly string[];
  readOnly?: boolean;
  /** Turns every send into a draft. */
  draftsOnly?: boolean;
}

/** What can be known of a tool without loading it. */
export type Outline = Pick<Tool, "name" | "toolset" | "hints" | "needs">;

type Profile = keyof typeof PROFILES;

interface Generated extends Outline {
  /** The first, and the second where the tool differs there. */
  listings: { platform: ListedTool; mailbox?: ListedTool };
}

/**
 * The built-in tools as `deno task docs` wrote them out. Building their schemas would take a fifth of the start, so
 * that waits for the first call.
 */
export const BUILT_IN = generated as unknown as Generated[];

const REMOVING_TOOLS = ["mark_messages", "contacts_delete", "contacts_update"];
const DRAFTS_ONLY = "On this server any mail that it would send is saved as a draft instead.";

/** The tools that are left after a narrowing. It can only take away. */
export function narrow(tools: readonly Outline[], { toolsets, readOnly }: Narrowing): readonly Outline[] {
  if (!toolsets && !readOnly) return tools;
  return tools.filter((tool) => (!readOnly || tool.hints.readOnly) && (!toolsets || toolsets.includes(tool.toolset)));
}

/** A tool with the description and fields that fit what the server can do. */
function tailored(tool: Tool, offer: Offer): Tool {
  if (tool.tailor) return { ...tool, ...tool.tailor(offer) };
  const maySend = tool.hints.openWorld && !tool.hints.readOnly;
  return offer.draftsOnly && maySend ? { ...tool, description: `${tool.description} ${DRAFTS_ONLY}` } : tool;
}

function requireDistinctNames(tools: readonly Outline[]): void {
  const twin = tools.find(({ name }, index) => tools.findIndex((other) => other.name === name) < index);
  if (twin) throw new TypeError(`Cannot serve two tools named ${JSON.stringify(twin.name)}`);
}

/** The tools of one server: those that a program chose, or else the built-in ones. */
export class Catalogue {
  /** Every tool, offered or not. */
  readonly all: readonly Outline[];
  readonly #can: Offer["can"];
  /** Set when the list that was written out is the right one. */
  readonly #profile?: Profile;
  readonly #forSending = once(() => this.#load(false));
  readonly #forDrafts = once(() => this.#load(true));

  constructor(
    private readonly chosen: readonly Tool[] | undefined,
    capabilities: ReadonlySet<Capability>,
    private readonly settings: Pick<Offer, "savesFiles" | "accounts">,
  ) {
    this.all = chosen ?? BUILT_IN;
    this.#can = (capability) => capabilities.has(capability);
    const fits = (profile: Profile): boolean => capabilities.symmetricDifference(new Set(PROFILES[profile])).size === 0;
    const isUsual = !chosen && !settings.savesFiles && settings.accounts.length < 2;
    if (isUsual) this.#profile = (["platform", "mailbox"] as const).find(fits);
    requireDistinctNames(this.all);
  }

  /** Whether the mail service can do what a tool needs. */
  canRun({ needs }: Outline): boolean {
    return !needs || this.#can(needs);
  }

  /** Whether a call of this tool may end in a question to the person. Any custom tool that changes things may. */
  mayAsk({ name, hints }: Outline, draftsOnly: boolean): boolean {
    if (hints.readOnly) return false;
    if (!BUILT_IN.some((tool) => tool.name === name)) return true;
    return hints.openWorld ? !draftsOnly : REMOVING_TOOLS.includes(name);
  }

  /** The tool behind an outline, ready to run. */
  async get({ name }: Outline, draftsOnly: boolean): Promise<Tool> {
    return (await (draftsOnly ? this.#forDrafts() : this.#forSending())).get(name)!;
  }

  /** These tools as `tools/list` shows them. */
  async list(offered: readonly Outline[], draftsOnly: boolean): Promise<ListedTool[]> {
    const profile = this.#profile;
    if (profile && !draftsOnly) {
      return BUILT_IN.filter((tool) => offered.includes(tool)).map(({ listings }) =>
        listings[profile] ?? listings.platform
      );
    }
    return (await Promise.all(offered.map((outline) => this.get(outline, draftsOnly)))).map(listingOf);
  }

  async #load(draftsOnly: boolean): Promise<ReadonlyMap<string, Tool>> {
    const tools = this.chosen ?? (await import("../../tools/registry.ts")).tools;
    return new Map(
      tools.map((tool) => [tool.name, tailored(tool, { can: this.#can, draftsOnly, ...this.settings })]),
    );
  }
}
