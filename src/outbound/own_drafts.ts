import { addressIn } from "../backend/matching.ts";
import type { Message } from "../backend/message.ts";
import type { OutgoingMail } from "../backend/sending.ts";
import type { Store, Table } from "../store/mod.ts";
import { unlessFailing } from "../support/errors.ts";
import { hashOf } from "./identity.ts";

/** By a draft's id, the hash of what Postern wrote in it. */
const WRITTEN = { name: "draft", lifetimeMs: 30 * 24 * 3600_000, inMemory: { perOwner: 500, inAll: 50_000 } };

/** Without white space, which a service may change. */
function hashOfContent(mail: OutgoingMail | Message): Promise<string> {
  const { subject, text, html, to, cc = [], bcc = [], attachments = [] } = mail;
  const people = [...to, ...cc, ...bcc].map((one) => addressIn(typeof one === "string" ? one : one.address));
  return hashOf([subject, text, html].map((part = "") => part.replace(/\s+/g, "")), people.sort(), attachments.length);
}

/** Tells the drafts that Postern wrote from the person's. One that the person has edited since is the person's. */
export class OwnDrafts {
  readonly #written: Table<string>;

  constructor(store: Store) {
    this.#written = store.table(WRITTEN);
  }

  async note(caller: string, id: string, mail: OutgoingMail): Promise<void> {
    const hash = await hashOfContent(mail);
    unlessFailing(() => this.#written.set(caller, id, hash));
  }

  async isOurs(caller: string, draft: Message): Promise<boolean> {
    return this.#written.get(caller, draft.id) === await hashOfContent(draft);
  }
}
