import type { Email } from "postal-mime";
import { fetchHeaders, LINK_HEADERS, linksOf, valuesOf } from "../headers.ts";
import { noSuchMail, openId } from "../ids.ts";
import type { Session } from "../session/session.ts";
import type { Stamp } from "./compose.ts";

const MAX_REFERENCES = 20;
/** Some programs write no Message-ID, and some give every mail the same one. */
const DISTINCTIVE_HEADERS = ["message-id", "date", "received"];

/** The headers that put a reply in its thread. */
export type ThreadHeaders = Pick<Stamp, "inReplyTo" | "references">;

async function headersOf(session: Session, id: string, names: string[], signal?: AbortSignal): Promise<Email> {
  const [found] = await session.read(async (connection) => {
    const { uid } = await openId(connection, session.account, id);
    return await fetchHeaders(connection, [uid], names);
  }, signal);
  if (!found) throw noSuchMail(id);
  return found.mail;
}

/** What tells a mail from others in any folder, so that a reply is still a repeat after the original was filed. */
export async function lastingIdOf(session: Session, id: string, signal: AbortSignal): Promise<string> {
  const values = valuesOf(await headersOf(session, id, DISTINCTIVE_HEADERS, signal), ...DISTINCTIVE_HEADERS);
  return values.length > 0 ? JSON.stringify(values) : id;
}

/** The thread headers for a reply to the mail with this id. None when there is no id, as for a new mail. */
export async function threadHeaders(session: Session, id?: string, signal?: AbortSignal): Promise<ThreadHeaders> {
  if (id === undefined) return {};
  const { own, references } = linksOf(await headersOf(session, id, LINK_HEADERS, signal));
  const all = [...new Set([...references, ...own ? [own] : []])].map((one) => `<${one}>`);
  // Clients find a thread by its first mail and a reply's place by the last ones, so a long list loses its middle.
  return { inReplyTo: own && `<${own}>`, references: all.toSpliced(1, Math.max(0, all.length - MAX_REFERENCES)) };
}

/** Sets `\Answered` on the mail with this id. */
export async function markAnswered(session: Session, id: string): Promise<void> {
  await session.write(async (connection) => {
    const { uid } = await openId(connection, session.account, id, "write");
    await connection.done(connection.client.messageFlagsAdd([uid], ["\\Answered"], { uid: true }));
  });
}
