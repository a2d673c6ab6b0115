// Chooses the account that a mail leaves from.
import { accountIdOf } from "../../../backend/provider.ts";
import type { AccountChoice, Route, Sender } from "../../../backend/sending.ts";
import { sameAddress } from "../../../support/address.ts";
import { invalid, quote } from "../../../support/errors.ts";
import { isOwnAddress } from "../sending/checks.ts";
import { type Member, on } from "./member.ts";
import type { Owners } from "./owners.ts";

/** One account's address can be another's alias, so the mailbox in question comes first, and then the address. */
function choose(members: Member[], { from, mailboxId }: AccountChoice): Member {
  const able = members.filter(({ account }) => from === undefined || isOwnAddress(from, account));
  const chosen = able.find(({ account }) => account.address === mailboxId) ??
    able.find(({ account }) => sameAddress(account.address, from ?? "")) ?? able[0];
  if (chosen) return chosen;
  const all = members.flatMap(({ sender }) => sender.own).map(({ address }) => address);
  throw invalid(
    `No account can send as ${quote(from!)}.`,
    `Leave from out, or use one of: ${all.join(", ")}. The user can add an alias in the account's settings.`,
  );
}

function routeOn(member: Member, route: Route): Route {
  return {
    mail: route.mail,
    howToCheck: route.howToCheck,
    look: (identity, doubt) => on(member, route.look(identity, doubt)),
    send: (identity, beforeLeaving) => on(member, route.send(identity, beforeLeaving)),
    finish: route.finish?.bind(route),
  };
}

/** Sends from the first account, and gives each other's sender on request. To all of them, every account is the person. */
export function joinSenders(members: Member[], owners: Owners): Sender {
  async function byId<T>(id: string, work: (sender: Sender) => Promise<T>): Promise<T> {
    const member = await owners.of(id);
    return await on(member, work(member.sender));
  }

  function senderOf(member: Member): Sender {
    const { sender, account: { address, signature } } = member;
    return {
      own: members.flatMap((one) => one.sender.own),
      account: { id: accountIdOf(address), mailboxId: address, own: sender.own, signature },
      forAccount: (choice) => senderOf(choose(members, choice)),
      maySendFrom: (from) => Promise.resolve(members.some(({ account }) => isOwnAddress(from, account))),
      async route(mail) {
        await requireSameAccount(mail.inReplyTo, member);
        return routeOn(member, await on(member, sender.route(mail)));
      },
      async saveDraft(mail, identity) {
        await requireSameAccount(mail.inReplyTo, member);
        return await on(member, sender.saveDraft(mail, identity));
      },
      mailedBefore: sender.mailedBefore,
      lastingIdOf: (id) => byId(id, (owner) => owner.lastingIdOf!(id)),
      deliveredTo: (id) => byId(id, (owner) => owner.deliveredTo!(id)),
      tiesOfDraft: (id) => byId(id, (owner) => owner.tiesOfDraft(id)),
    };
  }

  async function requireSameAccount(inReplyTo: string | undefined, member: Member): Promise<void> {
    const { account } = inReplyTo === undefined ? member : await owners.of(inReplyTo);
    if (account === member.account) return;
    throw invalid(`A reply leaves from the account that got the mail, which is ${account.address}.`, "Leave from out.");
  }

  return senderOf(members[0]!);
}
