import { contactsCreate } from "./contacts/contacts_create.ts";
import { contactsDelete } from "./contacts/contacts_delete.ts";
import { contactsGet } from "./contacts/contacts_get.ts";
import { contactsList } from "./contacts/contacts_list.ts";
import { contactsUpdate } from "./contacts/contacts_update.ts";
import type { Tool } from "./define_tool.ts";
import { addDomain } from "./domains/add_domain.ts";
import { getDnsRecords } from "./domains/get_dns_records.ts";
import { listDomains } from "./domains/list_domains.ts";
import { verifyDomain } from "./domains/verify_domain.ts";
import { createMailbox } from "./inbox/create_mailbox.ts";
import { listMailboxes } from "./inbox/list_mailboxes.ts";
import { markMessages } from "./inbox/mark_messages.ts";
import { readMailbox } from "./inbox/read_mailbox.ts";
import { readMessage } from "./inbox/read_message.ts";
import { replyToMessage } from "./inbox/reply_to_message.ts";
import { emailSend } from "./send/email_send.ts";

/**
 * The sixteen built-in tools, in the order that clients list them.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.deepEqual(tools.filter((tool) => tool.toolset === "send").map((tool) => tool.name), ["email_send"]);
 * ```
 */
export const tools: readonly Tool[] = Object.freeze([
  contactsList,
  contactsGet,
  contactsCreate,
  contactsUpdate,
  contactsDelete,
  emailSend,
  listDomains,
  addDomain,
  getDnsRecords,
  verifyDomain,
  listMailboxes,
  createMailbox,
  readMailbox,
  readMessage,
  replyToMessage,
  markMessages,
]);
