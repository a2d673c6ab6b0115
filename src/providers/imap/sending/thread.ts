import type { Email } from "postal-mime";
import type { OutgoingMail } from "../../../backend/sending.ts";
import { invalid, unless } from "../../../support/errors.ts";
import { fetchHeaders, LINK_HEADERS, linksOf, provenAddresses, valuesOf } from "../headers.ts";
import { idOf, noSuchMail, openId } from "../ids.ts";
import type { Session } from "../session/session.ts";
import type { Stamp } from "./compose.ts";

const MAX_REFERENCES = 20;
/** Some programs write no Message-ID, and some give every mail the same one. */
const DISTINCTIVE_HEADERS = ["message-id", "date", "received"];
const DELIVERY_HEADERS = ["delivered-to", "x-original-to", "x-delivered-to", "envelope-to"];
const KEPT_HEADERS = ["importance", "x-priority", "sensitivity"];
const RECIPIENT_HEADERS = ["to", "cc", "bcc"];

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

/** The addresses that servers noted as they delivered the mail with this id. */
export async function deliveredTo(session: Session, id: string, signal: AbortSignal): Promise<string[]> {
  return await provenAddresses(await headersOf(session, id, DELIVERY_HEADERS, signal), ...DELIVERY_HEADERS);
}

/** The id of the inbox's one mail with this Message-ID. */
function findInInbox(session: Session, messageId: string, signal: AbortSignal): Promise<string | undefined> {
  return session.read(async (connection) => {
    const place = await connection.open("INBOX");
    const hits = await unless(connection.search({ header: { "message-id": messageId } }), "upstream_error") ?? [];
    const found = await fetchHeaders(connection, hits.slice(-MAX_REFERENCES), LINK_HEADERS);
    const [one, another] = found.filter(({ mail }) => linksOf(mail).own === messageId);
    return one && !another ? idOf(session.account, place, one.uid) : undefined;
  }, signal);
}

/** The mail that a draft answers, or else its thread headers, and its priority. Its other headers are its program's own. */
export async function tiesOfDraft(
  session: Session,
  id: string,
  signal: AbortSignal,
): Promise<Pick<OutgoingMail, "inReplyTo" | "headers">> {
  const mail = await headersOf(session, id, [...LINK_HEADERS, ...KEPT_HEADERS, ...RECIPIENT_HEADERS], signal);
  const entries = [mail.to, mail.cc, mail.bcc].flatMap((list = []) => list.flatMap((entry) => entry.group ?? [entry]));
  if (entries.some(({ address }) => !address)) {
    throw invalid(
      "The draft names a recipient without an address. Nothing was done.",
      "Ask the user to mend it, or write a new mail.",
    );
  }
  const headers = Object.fromEntries(
    KEPT_HEADERS.flatMap((name) => valuesOf(mail, name).map((value) => [name, value])),
  );
  const { parent, references } = linksOf(mail);
  const inReplyTo = parent && await findInInbox(session, parent, signal);
  if (!parent || inReplyTo) return { inReplyTo, headers };
  const listed = references.slice(-MAX_REFERENCES).map((one) => `<${one}>`).join(" ");
  return { headers: { ...headers, "In-Reply-To": `<${parent}>`, References: listed } };
}

/** Sets `\Answered` on the mail with this id. */
export async function markAnswered(session: Session, id: string): Promise<void> {
  await session.write(async (connection) => {
    const { uid } = await openId(connection, session.account, id, "write");
    await connection.done(connection.client.messageFlagsAdd([uid], ["\\Answered"], { uid: true }));
  });
}
