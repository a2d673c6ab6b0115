import type { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { type OutgoingMail, REPEAT_WINDOW_MS } from "../../../backend/sending.ts";
import type { Account } from "../../../config/account.ts";
import { mailHostAt } from "../../../config/mail_hosts.ts";
import { twinName } from "../../../config/twins.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import { type Headed, headedOf, headerOf } from "../headers.ts";
import type { Session } from "../session/session.ts";
import { append, copiesAmong, type Copy, COPY_HEADERS, FILED_HEADER, findCopies, writtenIdOf } from "./copies.ts";
import { isIdOfSend } from "./message_id.ts";

/** Who puts a sent mail in Sent. */
type Filer = "provider" | "postern" | "undecided" | "nobody";

/** The pauses between looks for the provider's copy, and whether Postern files one when none has come. */
const FILING: Record<Filer, { pausesMs: number[]; appends: boolean }> = {
  provider: { pausesMs: [250, 500, 1000, 1500], appends: false },
  undecided: { pausesMs: [250, 500, 1000], appends: true },
  postern: { pausesMs: [], appends: true },
  nobody: { pausesMs: [], appends: false },
};

/** How many of the newest mails in Sent are read to learn who filed Postern's earlier sends. */
const RECENT_MAILS = 20;

/** What it takes to file a sent mail's copy, in any process. */
export interface Unfiled {
  messageId: string;
  /** Sent's next UID before the mail left, where that is known. No copy can have a lower one. */
  firstUid?: number;
}

/** The copies in Sent of this mail as it was sent within the last hour, newest first, and Sent's next UID. */
export function findSent(
  session: Session,
  mail: OutgoingMail,
  messageIds: string[],
  signal: AbortSignal,
): Promise<{ copies: Copy[]; nextUid?: number }> {
  return session.read(async (connection) => {
    const folder = await connection.folder("sent");
    if (!folder) return { copies: [] };
    const place = await connection.open(folder.path);
    const copies = await findCopies(connection, session.account, place, mail, messageIds);
    // The Date header is by Postern's clock, where the time of arrival is by the server's.
    const isOld = (copy: Copy): boolean =>
      Date.parse(headerOf(copy.mail, "date") ?? "") < Date.now() - REPEAT_WINDOW_MS;
    return { copies: copies.filter((copy) => !isOld(copy)), nextUid: place.uidNext };
  }, signal);
}

function filerBySettings({ saveSent, imap, smtp, graphUrl }: Account): Filer | undefined {
  if (saveSent !== "auto") return saveSent === "true" ? "postern" : "nobody";
  if (graphUrl) return "provider";
  const provider = mailHostAt(imap);
  return provider?.filesSent && provider.smtp.host === smtp?.host ? "provider" : undefined;
}

function filerByHistory(recent: Headed[]): Filer {
  const sends = recent.slice(-RECENT_MAILS).filter((one) => isIdOfSend(writtenIdOf(one)));
  if (sends.length === 0) return "undecided";
  return sends.every(({ mail }) => headerOf(mail, FILED_HEADER)) ? "postern" : "provider";
}

/** Reads the end of Sent. It makes no search, which on a large folder can outlast the process. */
function lookAtSent(session: Session, mail: OutgoingMail, unfiled: Unfiled): Promise<{ id?: string; filer: Filer }> {
  return session.read(async (connection) => {
    const folder = await connection.folder("sent");
    if (!folder) return { filer: "undecided" };
    const place = await connection.open(folder.path);
    const arrived = Math.max(0, place.uidNext - (unfiled.firstUid ?? place.uidNext)) || 0;
    const recent = await headedOf(await connection.fetchLast(RECENT_MAILS + arrived, { headers: COPY_HEADERS }));
    const [copy] = await copiesAmong(recent.toReversed(), session.account, place, mail, [unfiled.messageId]);
    return { id: copy?.id, filer: filerByHistory(recent) };
  });
}

/** Sees to it that a mail which has gone out is in Sent once. Gives its id there, where that is known. */
export async function fileSent(
  session: Session,
  mail: OutgoingMail,
  unfiled: Unfiled,
  ownCopy: () => Promise<Buffer>,
  warn: (sentence: string) => void,
): Promise<string | undefined> {
  const { account, quitting } = session;
  // When Sent cannot be read, or the client is about to end this process, a second copy does less harm than none.
  const look = async (): Promise<{ id?: string; filer: Filer } | undefined> => {
    const seen = await attempt(lookAtSent(session, mail, unfiled));
    return seen instanceof ToolError ? undefined : seen;
  };
  let seen = await look();
  const filer = filerBySettings(account) ?? seen?.filer ?? "undecided";
  for (const pause of FILING[filer].pausesMs) {
    if (!seen || seen.id || quitting.aborted) break;
    await sleep(pause, undefined, { signal: quitting }).catch(() => {});
    seen = await look();
  }
  if (seen?.id) return seen.id;
  if (FILING[filer].appends) {
    const raw = await ownCopy();
    const id = await session.write(async (connection) => {
      const { path } = await connection.ensureFolder("sent", "Sent");
      return await append(connection, account, path, raw, ["\\Seen"]);
    });
    return id ?? (await look())?.id;
  }
  if (filer === "provider") {
    warn(
      "The mail was sent, but the provider has not put it in Sent yet. If it never does, the user can set " +
        `${twinName("POSTERN_SAVE_SENT", account.number)}=true.`,
    );
  }
  return undefined;
}
