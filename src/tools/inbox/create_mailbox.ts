import { z } from "zod";
import { runBatch, Skipped, summarize } from "../../backend/batch.ts";
import type { Domain } from "../../backend/domains.ts";
import type { Mailbox } from "../../backend/mailboxes.ts";
import { type Address, parseAddresses, sameAddress } from "../../support/address.ts";
import { attempt, hasCode, invalid, ToolError } from "../../support/errors.ts";
import { domainOf } from "../../support/hostname.ts";
import { defineTool, type ToolContext } from "../define_tool.ts";
import { unknownDomain } from "../domains/lookup.ts";

const MAX_ADDRESSES = 100;

const row = z.object({
  address: z.string(),
  outcome: z.enum(["created", "exists", "failed", "skipped"]),
  id: z.string().optional(),
  code: z.string().optional(),
  error: z.string().optional(),
});
type Row = z.infer<typeof row>;
type Wanted = Address & { unreadable?: ToolError };

/** Each address once, in lower case: a service may store a mailbox as typed, yet deliver only to the lower-case one. */
async function distinctAddresses(typed: string[]): Promise<Wanted[]> {
  const wanted = new Map<string, Wanted>();
  for (const entry of typed) {
    const parsed = await attempt(parseAddresses(entry, "This"));
    for (const one of parsed instanceof ToolError ? [{ address: entry, unreadable: parsed }] : parsed) {
      const address = one.address.toLowerCase();
      if (!wanted.has(address)) wanted.set(address, { ...one, address });
    }
  }
  if (wanted.size > MAX_ADDRESSES) throw invalid(`That is ${wanted.size} addresses.`, "Give 100 a call at most.");
  return [...wanted.values()];
}

function creator(existing: Mailbox[], { domains, mailboxes, warn }: ToolContext): (wanted: Wanted) => Promise<Row> {
  const lookups = new Map<string, Promise<Domain | undefined>>();
  return async ({ address, name, unreadable }) => {
    if (unreadable) throw unreadable;
    const domainName = domainOf(address);
    if (!lookups.has(domainName)) lookups.set(domainName, domains.find(domainName));
    const domain = await lookups.get(domainName);
    if (domain && domain.status !== "active") {
      warn(`${domainName} is not verified yet, so its mailboxes cannot send or receive. Use verify_domain.`);
    }
    const found = existing.find((mailbox) => mailbox.address === address);
    if (found && name && name !== found.displayName) {
      warn(`${address} exists and keeps its name. The user can change that in the mail service's dashboard.`);
    }
    if (found) return { address, outcome: "exists", id: found.id };
    if (!domain) throw unknownDomain(domainName);
    const twin = existing.find((mailbox) => sameAddress(mailbox.address, address));
    if (twin) warn(`${twin.address} has capitals and so never receives mail. Use ${address}.`);
    const { id } = await mailboxes.create({ domainId: domain.id, address, displayName: name });
    return { address, outcome: "created", id };
  };
}

function isInDoubt(outcome: unknown): boolean {
  return hasCode(outcome, "conflict", "timeout", "network_error", "upstream_error", "malformed_response");
}

/** A conflict may be a repeat of ours or another organization's address; only a fresh list can tell. */
function settle(address: string, error: ToolError, after: Mailbox[] | undefined): Row {
  const isConflict = hasCode(error, "conflict");
  const found = isInDoubt(error) ? after?.find((mailbox) => mailbox.address === address) : undefined;
  if (found) return { address, outcome: isConflict ? "exists" : "created", id: found.id };
  const failure = summarize(error);
  if (isConflict && after && /already exists/i.test(error.message)) {
    failure.error = "Another organization holds this address.";
  } else if (isInDoubt(error)) failure.error += " It may exist by now. Repeating the call is safe.";
  return { address, outcome: "failed", ...failure };
}

export const createMailbox = defineTool({
  name: "create_mailbox",
  title: "Create mailboxes",
  toolset: "inbox",
  needs: "many_mailboxes",
  hints: { readOnly: false, destructive: false, idempotent: true, openWorld: false },
  description: "Creates up to 100 mailboxes on domains from add_domain. Each address gets its own outcome, so read " +
    "every result. At the plan's cap or a rate limit the rest are skipped. Repeating the call creates nothing twice. " +
    "A mail addressed to several of them may be filed under the first only.",
  input: z.strictObject({
    addresses: z.array(z.string().max(2000)).min(1).max(MAX_ADDRESSES)
      .describe("Each a@example.com or Name <a@example.com>."),
  }),
  output: z.object({ results: z.array(row) }),
  async run({ addresses }, context) {
    const wanted = await distinctAddresses(addresses);
    const existing = await context.mailboxes.list();
    const outcomes = await runBatch(wanted, creator(existing, context), context, "Creating mailboxes");
    const listed = outcomes.some(isInDoubt) ? await attempt(context.mailboxes.list()) : undefined;
    const after = listed instanceof ToolError ? undefined : listed;
    const results = outcomes.map((outcome, index): Row => {
      const { address } = wanted[index]!;
      if (outcome instanceof ToolError) return settle(address, outcome, after);
      if (!(outcome instanceof Skipped)) return outcome;
      const id = existing.find((mailbox) => mailbox.address === address)?.id;
      return id
        ? { address, outcome: "exists", id }
        : { address, outcome: "skipped", code: outcome.because.details.code };
    });
    return { results };
  },
});
