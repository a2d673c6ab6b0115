import type { Call } from "../../../backend/provider.ts";
import { fetchFlags } from "../reading/lookups.ts";
import type { Requester } from "../request.ts";
import type { Known, Survey } from "./survey.ts";

const MAX_NAMED = 100;

function named(labels: string[]): string {
  const more = labels.length > MAX_NAMED ? ` and ${labels.length - MAX_NAMED} more of the same threads` : "";
  return labels.slice(0, MAX_NAMED).join(", ") + more;
}

/** Names the other mail whose read flag went along. Installs differ in how far it spreads, so the flags are read back. */
export async function warnOfMarked(
  request: Requester,
  call: Call,
  survey: Survey,
  ids: string[],
  read: boolean,
): Promise<void> {
  const atRisk = survey.othersSharing(ids, "threadId", "parent").filter(({ unread, spam }) => unread === read && !spam)
    .map(({ id }) => id);
  const now = await fetchFlags(request, atRisk);
  const changed = atRisk.filter((id) => now.get(id)?.unread !== read && !now.get(id)?.spam);
  if (changed.length === 0) return;
  const verb = changed.every((id) => now.has(id)) ? "are now" : "may now be";
  const effect = `Reloop marks a whole conversation at once, so these other mails ${verb} ${
    read ? "read" : "unread"
  } too`;
  const advice = read ? " unreadOnly no longer finds them: open any that you have not seen with read_message." : "";
  call.warn(`${effect}: ${named(changed)}.${advice}`);
}

/** Names the other received mail that was filed along, the unread first. */
export function warnOfFiled(call: Call, survey: Survey, ids: string[], folder: string): void {
  const label = ({ id, unread }: Known): string => unread ? `${id} (was unread)` : id;
  const others = survey.othersSharing(ids, "threadId").sort((one, other) => Number(other.unread) - Number(one.unread));
  if (others.length === 0) return;
  call.warn(`Reloop files whole threads, so these other mails are in ${folder} too: ${named(others.map(label))}.`);
}

/** Names the changed mails for which it is not known what else went along. */
export function warnOfUnchecked(call: Call, survey: Survey, ids: string[]): void {
  const unsure = ids.filter((id) => !survey.isSure(id));
  if (unsure.length === 0) return;
  call.warn(
    `Reloop marks and files whole threads, and the threads of ${named(unsure)} could not be read. ` +
      "Other mail in them may have changed too: read each thread by its threadId.",
  );
}
