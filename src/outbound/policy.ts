import type { OutgoingMail, Sender } from "../backend/sending.ts";
import type { Config } from "../config/config.ts";
import { concernsAboutRemoteContent } from "./remote_content.ts";
import { concernsAboutStrangers } from "./strangers.ts";
import type { Concern, SendOptions } from "./types.ts";

/** The settings that decide what may be sent. */
export type Policy = Pick<Config, "allowedRecipients" | "confirm" | "maxSendsPerHour">;

/** Why the person must be asked about this mail, with strangers first. Empty when it may leave without asking. */
export async function reasonsToAsk(
  mail: OutgoingMail,
  options: SendOptions,
  sender: Sender,
  policy: Policy,
): Promise<Concern[]> {
  if (policy.confirm === "never") return [];
  if (policy.confirm === "always") return [...await options.assess?.() ?? [], { text: "POSTERN_CONFIRM is always." }];
  // An allowlist already keeps a risky mail among those whom the operator named.
  const risks = policy.allowedRecipients ? [] : await options.assess?.() ?? [];
  if (policy.confirm === "risky") return risks;
  return [
    ...await concernsAboutStrangers(mail, options.mayAlsoReach ?? [], sender, policy.allowedRecipients),
    ...await concernsAboutRemoteContent(mail, options),
    ...risks,
  ];
}

function whenItAsks(policy: Policy): string {
  if (policy.confirm === "never") return "without ever asking the person";
  if (policy.confirm === "always") return "asking the person before every send";
  const occasions = [
    ...policy.confirm === "strangers" ? ["mail to a stranger", "remote content"] : [],
    ...policy.allowedRecipients ? [] : ["a risky reply or forward"],
  ];
  const list = occasions.join(" or ");
  return list ? `asking the person before ${list}` : "without asking the person";
}

/** The policy in force, as one plain sentence. */
export function describePolicy(config: Config): string {
  const { readOnly, draftsOnly, toolsets, allowedRecipients, maxSendsPerHour } = config;
  if (readOnly) return "Postern only reads: it sends and changes nothing.";
  if (toolsets && !toolsets.includes("send") && !toolsets.includes("inbox")) return "No tool that sends is offered.";
  const whom = allowedRecipients ? `only to ${allowedRecipients.join(", ")}` : "to anyone";
  if (draftsOnly) return `Postern sends nothing, and saves drafts ${whom}.`;
  const limit = maxSendsPerHour ? `${maxSendsPerHour} an hour at most` : "with no hourly limit";
  return `Postern sends mail ${whom}, ${limit}, ${whenItAsks(config)}.`;
}
