import { isButtonPress } from "../../../backend/automatic_mail.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { isOut, type Logged, type SentLog } from "./log.ts";

const NEWEST_LOGS = 500;
const MAX_SINGLE_LOOKS = 3;

/**
 * Those of `addresses` that `from` has really mailed, in five requests at most. Only Reloop writes its log, so neither
 * a draft, a waiting mail nor a forged From is in it. Campaigns and automations do not count, since adding a contact
 * can set one off.
 */
export async function mailedBefore(log: SentLog, from: string, addresses: string[]): Promise<string[]> {
  const sender = from.toLowerCase();
  const unknown = new Set(addresses);
  function learn(mails: Logged[], ...fields: ("to" | "cc" | "bcc")[]): void {
    const real = mails.filter((mail) => mail.from === sender && isOut(mail) && !mail.isAutomatic);
    for (const { subject = "", ...mail } of real) {
      for (const address of fields.flatMap((field) => mail[field])) {
        if (address && !isButtonPress(subject, address)) unknown.delete(address);
      }
    }
  }

  const page = await attempt(log.list({ search: sender, limit: NEWEST_LOGS }));
  const hasNoLog = hasCode(page, "not_found", "forbidden");
  if (page instanceof ToolError && !hasNoLog) throw page;
  if (!(page instanceof ToolError)) {
    learn(page.mails, "to");
    for (const recipient of page.isWhole ? [] : [...unknown].slice(0, MAX_SINGLE_LOOKS)) {
      learn((await log.list({ search: sender, recipient, limit: NEWEST_LOGS })).mails, "to");
    }
  }
  if (unknown.size > 0) {
    // Only the sent list shows copies. It does not mark automatic mail, so its To counts only where there is no log.
    const newest = await attempt(log.newest(sender));
    if (!(newest instanceof ToolError)) learn(newest, "cc", "bcc", ...hasNoLog ? ["to" as const] : []);
    else if (hasNoLog) throw newest;
  }
  return addresses.filter((address) => !unknown.has(address));
}
