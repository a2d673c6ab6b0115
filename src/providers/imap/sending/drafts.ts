import type { Delivery, OutgoingMail, SendIdentity } from "../../../backend/sending.ts";
import { LocalTime } from "../../../support/local_time.ts";
import type { Session } from "../session/session.ts";
import { compose } from "./compose.ts";
import { append, findCopies } from "./copies.ts";
import { messageIdsOf } from "./message_id.ts";
import { threadHeaders } from "./thread.ts";

/** Puts a mail in Drafts, unless the same draft from the last day is still there. */
export async function saveDraft(
  session: Session,
  mail: OutgoingMail,
  identity: SendIdentity,
  signal: AbortSignal,
): Promise<Delivery> {
  const { account } = session;
  const date = new LocalTime(account.timeZone).headerDate(Date.now());
  const messageIds = messageIdsOf("draft", mail, identity);
  const thread = await threadHeaders(session, mail.inReplyTo, signal);
  const raw = (await compose(mail, { messageId: messageIds[0], date, ...thread })).ownCopy();
  return await session.write(async (connection) => {
    const { path } = await connection.ensureFolder("drafts", "Drafts");
    const look = async (): Promise<string | undefined> => {
      const copies = await findCopies(connection, account, await connection.open(path), mail, messageIds);
      return copies.find(({ bcc, flags }) => bcc === "same" && !flags.has("\\Deleted"))?.id;
    };
    const earlier = await look();
    const id = earlier ?? await append(connection, account, path, raw, ["\\Draft", "\\Seen"]) ?? await look();
    return { receipt: { id, messageId: id, status: "draft" }, replayed: earlier !== undefined };
  }, signal);
}
