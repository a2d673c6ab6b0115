import type { Message } from "../../../backend/inbox.ts";

/** The statuses whose mails are named, because someone has to act on them. */
const TROUBLE = ["bounced", "failed", "spam"];
const MAX_NAMED = 10;

function statusOf({ status = "" }: Message): string {
  return /^[a-z_]{1,20}$/.test(status) ? status : "of unknown status";
}

/** A sentence that counts the sent mails of a period by status. */
export function tallyOf(mails: Message[], isWholePeriod: boolean): string {
  const counts = Array.from(Map.groupBy(mails, statusOf), ([status, group]) => {
    const ids = group.slice(0, MAX_NAMED).map(({ id }) => id);
    const named = ` (${ids.join(", ")}${group.length > MAX_NAMED ? ", …" : ""})`;
    return `${group.length} ${status}${TROUBLE.includes(status) ? named : ""}`;
  });
  const counted = isWholePeriod
    ? "sent mails found in this period"
    : "newest sent mails of this period, which has more";
  return `Of the ${mails.length} ${counted}: ${counts.join(", ")}.`;
}
