import { noSuchMail, openId } from "../ids.ts";
import type { Session } from "../session/session.ts";
import type { Stamp } from "./compose.ts";
import { fetchHeaders, type Headed } from "./headers.ts";

const MAX_REFERENCES = 20;
/** A stranger wrote these headers, so only what has the form of a Message-ID is copied into ours. */
const MESSAGE_ID = /<[!-;=?-~]{1,900}>/g;
/** Some programs write no Message-ID, and some give every mail the same one. */
const DISTINCTIVE_HEADERS = ["message-id", "date", "received"];

/** The headers that put a reply in its thread. */
export type ThreadHeaders = Pick<Stamp, "inReplyTo" | "references">;

async function headersOf(session: Session, id: string, names: string[], signal?: AbortSignal): Promise<Headed> {
  const [mail] = await session.read(async (connection) => {
    const { uid } = await openId(connection, session.account, id);
    return await fetchHeaders(connection, [uid], names);
  }, signal);
  if (!mail) throw noSuchMail(id);
  return mail;
}

/** What tells a mail from others in any folder, so that a reply is still a repeat after the original was filed. */
export async function lastingIdOf(session: Session, id: string, signal: AbortSignal): Promise<string> {
  const values = DISTINCTIVE_HEADERS.flatMap((await headersOf(session, id, DISTINCTIVE_HEADERS, signal)).values);
  return values.length > 0 ? JSON.stringify(values) : id;
}

/** The thread headers for a reply to the mail with this id. None when there is no id, as for a new mail. */
export async function threadHeaders(session: Session, id?: string, signal?: AbortSignal): Promise<ThreadHeaders> {
  if (id === undefined) return {};
  const original = await headersOf(session, id, ["message-id", "references", "in-reply-to"], signal);
  const idsIn = (name: string): string[] => original.values(name)[0]?.match(MESSAGE_ID) ?? [];
  const own = idsIn("message-id").slice(0, 1);
  const earlier = idsIn("references").length > 0 ? idsIn("references") : idsIn("in-reply-to").slice(0, 1);
  const all = [...new Set([...earlier, ...own])];
  // Clients find a thread by its first mail and a reply's place by the last ones, so a long list loses its middle.
  return { inReplyTo: own[0], references: all.toSpliced(1, Math.max(0, all.length - MAX_REFERENCES)) };
}

/** Sets `\Answered` on the mail with this id. */
export async function markAnswered(session: Session, id: string): Promise<void> {
  await session.write(async (connection) => {
    const { uid } = await openId(connection, session.account, id, "write");
    await connection.done(connection.client.messageFlagsAdd([uid], ["\\Answered"], { uid: true }));
  });
}
