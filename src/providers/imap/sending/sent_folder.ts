import type { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { type OutgoingMail, REPEAT_WINDOW_MS } from "../../../backend/sending.ts";
import type { Account } from "../../../config/account.ts";
import { mailHostAt } from "../../../config/mail_hosts.ts";
import { fetchHeaders, valuesOf } from "../headers.ts";
import type { Session } from "../session/session.ts";
import { append, type Copy, FILED_HEADER, findCopies } from "./copies.ts";
import { isIdOfSend } from "./message_id.ts";

/** Who puts a sent mail in Sent. */
type Filer = "provider" | "postern" | "undecided" | "nobody";

/** The pauses between looks for the provider's copy, and whether Postern files one when none has come. */
const FILING: Record<Filer, { pausesMs: number[]; appends: boolean }> = {
  provider: { pausesMs: [0, 250, 500, 1000, 1500], appends: false },
  undecided: { pausesMs: [0, 250, 500, 1000], appends: true },
  postern: { pausesMs: [0], appends: true },
  nobody: { pausesMs: [0], appends: false },
};

/** How many of the newest mails in Sent are read to learn who filed Postern's earlier sends. */
const RECENT_MAILS = 20;

/** The copies in Sent of this mail as it was sent within the last hour, newest first. */
export async function findSent(
  session: Session,
  mail: OutgoingMail,
  messageIds: string[],
  signal?: AbortSignal,
): Promise<Copy[]> {
  const copies = await session.read(async (connection) => {
    const folder = await connection.folder("sent");
    if (!folder) return [];
    return await findCopies(connection, session.account, await connection.open(folder.path), mail, messageIds);
  }, signal);
  // The Date header is by Postern's clock, where the time of arrival is by the server's.
  return copies.filter(({ mail }) => !(Date.parse(valuesOf(mail, "date")[0] ?? "") < Date.now() - REPEAT_WINDOW_MS));
}

function filerBySettings({ saveSent, imap, smtp }: Account): Filer | undefined {
  if (saveSent !== "auto") return saveSent === "true" ? "postern" : "nobody";
  const provider = mailHostAt(imap);
  return provider?.filesSent && provider.smtp.host === smtp?.host ? "provider" : undefined;
}

function filerByHistory(session: Session): Promise<Filer> {
  return session.read(async (connection) => {
    const folder = await connection.folder("sent");
    const exists = folder ? (await connection.open(folder.path)).exists : 0;
    if (exists === 0) return "undecided";
    const uids = await connection.search({ seq: `${Math.max(1, exists - RECENT_MAILS + 1)}:${exists}` });
    const recent = await fetchHeaders(connection, uids, ["message-id", FILED_HEADER]);
    const sends = recent.filter(({ mail }) => valuesOf(mail, "message-id").some(isIdOfSend));
    if (sends.length === 0) return "undecided";
    return sends.every(({ mail }) => valuesOf(mail, FILED_HEADER).length > 0) ? "postern" : "provider";
  });
}

/** Sees to it that a mail which has just gone out is in Sent once. Gives its id there, where that is known. */
export async function fileSent(
  session: Session,
  mail: OutgoingMail,
  messageId: string,
  ownCopy: () => Buffer,
  warn: (sentence: string) => void,
): Promise<string | undefined> {
  const { account } = session;
  const filer = filerBySettings(account) ?? await filerByHistory(session);
  const look = async (): Promise<string | undefined> => (await findSent(session, mail, [messageId]))[0]?.id;
  for (const pause of FILING[filer].pausesMs) {
    if (pause > 0) await sleep(pause);
    const id = await look();
    if (id) return id;
  }
  if (FILING[filer].appends) {
    const id = await session.write(async (connection) => {
      const { path } = await connection.ensureFolder("sent", "Sent");
      return await append(connection, account, path, ownCopy(), ["\\Seen"]);
    });
    return id ?? await look();
  }
  if (filer === "provider") {
    warn(
      "The mail was sent, but the provider has not put it in Sent yet. If it never does, the user can set " +
        "POSTERN_SAVE_SENT=true.",
    );
  }
  return undefined;
}
