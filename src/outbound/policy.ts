import type { Config } from "../config/config.ts";

/** The settings that decide what may be sent. */
export type Policy = Pick<Config, "allowedRecipients" | "confirm" | "maxSendsPerHour">;

const MODES: Policy["confirm"][] = ["never", "risky", "strangers", "always"];

/** Whether the policy asks about all that `mode` does. Each mode includes the one below it. */
export function includes({ confirm }: Policy, mode: Policy["confirm"]): boolean {
  return MODES.indexOf(confirm) >= MODES.indexOf(mode);
}

function whenItAsks(policy: Policy): string {
  if (policy.confirm === "never") return "without ever asking the person";
  if (policy.confirm === "always") return "asking the person before every send";
  const occasions = [
    ...policy.confirm === "strangers" ? ["mail to a stranger", "passing mail on", "remote content"] : [],
    ...policy.allowedRecipients ? [] : ["a risky reply or forward"],
  ];
  const list = occasions.join(", ").replace(/, (?!.*, )/, ", or ");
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
