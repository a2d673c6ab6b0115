import type { OutgoingMail, Sender } from "../backend/sending.ts";
import { concernsAboutHeaders } from "./headers.ts";
import type { PassingOn } from "./passing_on.ts";
import { includes, type Policy } from "./policy.ts";
import { concernsAboutRemoteContent } from "./remote_content.ts";
import type { SeenSecrets } from "./seen_secrets.ts";
import { sourcesOf } from "./sources.ts";
import { concernsAboutStrangers, unnamedIn } from "./strangers.ts";
import type { Concern, PassedOn, SendOptions } from "./types.ts";

/** For a mail that is all the model's own words. */
export const NOTHING_PASSED_ON: PassedOn = { files: new Map() };

/** What is remembered of a caller's earlier calls. */
export interface Memory {
  passingOn: PassingOn;
  seenSecrets: SeenSecrets;
}

/** The ways in which a mail could reach a server or a person that it does not name. */
export async function concernsAboutSideChannels(
  mail: OutgoingMail,
  { passedOn = NOTHING_PASSED_ON }: SendOptions,
): Promise<Concern[]> {
  return [...await concernsAboutRemoteContent(mail, passedOn), ...concernsAboutHeaders(mail)];
}

/** Whether a risky mail calls for a question. An allowlist already keeps one among those whom the operator named. */
export function mindsRisks({ confirm, allowedRecipients }: Policy): boolean {
  return confirm === "always" || (confirm !== "never" && !allowedRecipients);
}

/** Why the person must be asked about this mail, with strangers first. Empty when it may leave without asking. */
export async function reasonsToAsk(
  mail: OutgoingMail,
  options: SendOptions,
  { caller, sender }: { caller: string; sender: Sender },
  policy: Policy,
  { passingOn, seenSecrets }: Memory,
): Promise<Concern[]> {
  if (policy.confirm === "never") return [];
  const { passedOn = NOTHING_PASSED_ON } = options;
  const unnamed = unnamedIn(mail, sender.own, policy.allowedRecipients);
  // This comes first, since it reads the mail that is answered, which may turn out to hold a fresh secret.
  const risks = mindsRisks(policy) ? await options.assess?.() ?? [] : [];
  if (!includes(policy, "strangers")) return risks;
  const concerns = [
    ...await concernsAboutStrangers(mail, unnamed, sender),
    ...seenSecrets.concerns(caller, unnamed),
    ...await passingOn.concerns(caller, passedOn, unnamed.length > 0 ? await sourcesOf(passedOn, sender) : [], unnamed),
    ...await concernsAboutSideChannels(mail, options),
    ...risks,
  ];
  if (policy.confirm === "strangers") return concerns;
  // The next mail asks again, so a yes allows nothing more and no remedy avoids the question.
  return [...concerns.map(({ text, barsDraft }) => ({ text, barsDraft })), { text: "POSTERN_CONFIRM is always." }];
}
