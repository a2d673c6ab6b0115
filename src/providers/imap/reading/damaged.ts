// What an answer says of the mails that the server cannot read.
import type { Account } from "../../../config/account.ts";
import { idOf } from "../ids.ts";
import type { Place } from "../session/folders.ts";
import type { Session } from "../session/session.ts";

const MAX_NAMED = 5;

/** A few mails by their ids, for a sentence. */
export function nameMails(mails: { place: Place; uid: number }[], account: Account): string {
  const ids = mails.slice(0, MAX_NAMED).map(({ place, uid }) => idOf(account, place, uid)).join(", ");
  const more = mails.length > MAX_NAMED ? ` and ${mails.length - MAX_NAMED} more` : "";
  return `the ${mails.length === 1 ? "mail" : "mails"} ${ids}${more}`;
}

/** A sentence on those of the mails that a search went through which may have failed to match only for their damage. */
export function unsearched<Mail extends { source: { place: Place }; uid: number }>(
  searched: Mail[],
  matched: Mail[],
  { session: { account, damaged } }: { session: Session },
): string[] {
  const missed = searched.filter(({ source, uid }) => damaged.replyFor(source.place, "text", uid) !== undefined)
    .filter((mail) => !matched.includes(mail)).map(({ source: { place }, uid }) => ({ place, uid }));
  if (missed.length === 0) return [];
  return [`Not searched, since the server cannot read it: the text of ${nameMails(missed, account)}.`];
}
