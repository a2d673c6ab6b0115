import type { OutgoingMail, Sender } from "../../../backend/sending.ts";
import { sameAddress } from "../../../support/address.ts";
import { ToolError } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { findCorrespondents } from "../finding.ts";
import { isOwnAddress, requireSendable } from "./checks.ts";
import { deliveredTo, lastingIdOf, threadHeaders, tiesOfDraft } from "./thread.ts";

function cannotSend(): ToolError {
  return new ToolError({
    code: "blocked_by_policy",
    message: "These settings name no SMTP server, so nothing can be sent.",
    fix: "Save it with draft: true, and tell the user that it waits in Drafts.",
  });
}

/** Sends and saves the account's mail for one call. nodemailer loads only when a mail is written. */
export function createSender(context: ImapCall): Sender {
  const { account, session, call } = context;
  const { address, name, aliases, smtp, graphUrl } = account;

  /** The mail as it will leave: under the name of its alias or else the account's, unless it has another. */
  function prepared(mail: OutgoingMail): OutgoingMail {
    requireSendable(mail, account);
    const alias = aliases.find(({ address }) => sameAddress(address, mail.from.address));
    return { ...mail, from: { ...mail.from, name: mail.from.name ?? alias?.name ?? name } };
  }

  return {
    own: [name ? { address, name } : { address }, ...aliases],
    maySendFrom: (from) => Promise.resolve(isOwnAddress(from, account)),
    async route(asked) {
      if (!smtp && !graphUrl) throw cannotSend();
      const mail = prepared(asked);
      const thread = await threadHeaders(session, mail.inReplyTo, call.signal);
      const { MailRoute } = await import("./route.ts");
      return await new MailRoute(mail, thread, account, session, call).checked();
    },
    lastingIdOf: (id) => lastingIdOf(session, id, call.signal),
    deliveredTo: (id) => deliveredTo(session, id, call.signal),
    tiesOfDraft: (id) => tiesOfDraft(session, id, call.signal),
    async saveDraft(asked, identity) {
      const mail = prepared(asked);
      const { saveDraft } = await import("./drafts.ts");
      return await saveDraft(session, mail, identity, call.signal);
    },
    mailedBefore: (_from, addresses) => findCorrespondents(addresses, context),
  };
}
