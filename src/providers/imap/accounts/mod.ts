import type { Finding, Opened } from "../../../backend/provider.ts";
import { withTwinNames } from "../../../config/twins.ts";
import { type AccountServices, openCall, type Services } from "../services.ts";
import { joinInboxes, joinMailboxes } from "./inbox.ts";
import { callFor, type Member } from "./member.ts";
import { Owners } from "./owners.ts";
import { Reach } from "./reach.ts";
import { joinSenders } from "./sender.ts";

async function findingsOf({ probe, session: { account: { address, number } } }: AccountServices): Promise<Finding[]> {
  const findings = await Array.fromAsync(probe());
  return [
    { verdict: findings.some(({ verdict }) => verdict === "FAIL") ? "FAIL" : "ok", subject: "account", text: address },
    ...findings.map((finding) => ({ ...finding, text: withTwinNames(finding.text, number) })),
  ];
}

/** Several accounts as one service. Each keeps its own connection, index and ids. */
export function joinAccounts(all: AccountServices[]): Services {
  const reaches = all.map(({ session }) => new Reach(session));
  const knownFolders = new Map<string, string>();
  return {
    open(call): Opened {
      const members = all.map(({ session: { account }, contextFor }, n): Member => {
        const context = contextFor(callFor(account, call));
        return { ...openCall(context), account, context, reach: reaches[n]! };
      });
      const owners = new Owners(members, knownFolders);
      return {
        mailboxes: joinMailboxes(members, call),
        inbox: joinInboxes(members, owners, call),
        sender: joinSenders(members, owners),
      };
    },
    async *probe(): AsyncGenerator<Finding> {
      for (const services of all) yield* await findingsOf(services);
    },
    hurry: () => all.forEach(({ hurry }) => hurry()),
    close: async () => void await Promise.all(all.map(({ close }) => close())),
  };
}
