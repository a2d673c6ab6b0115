import { z } from "zod";
import type { Organization } from "../organization.ts";
import { headerIdOf } from "../receive.ts";
import type { LogRow } from "../rows.ts";
import { type Exchange, like, refuse, type Routes, valid } from "../wire.ts";

const SENT_LIST_LENGTH = 50;

const logQuery = z.object({
  page: z.coerce.number().int().min(1).default(1),
  limit: z.coerce.number().int().min(1).default(10),
  search: z.string().optional(),
  status: z.string().optional(),
  domain: z.string().optional(),
  recipient: z.string().optional(),
  start_date: z.iso.datetime({ offset: true }).transform(Date.parse).default(0),
  end_date: z.iso.datetime({ offset: true }).transform(Date.parse).default(Infinity),
});

function newestFirst(org: Organization): LogRow[] {
  return [...org.logs.values()].reverse();
}

/** An item has no body, Cc or Bcc, and `recipient` matches only a To entry exactly as it was typed. */
function listLogs({ org, query, isNewer }: Exchange): object {
  const { page, limit, search, status, domain, recipient, start_date, end_date } = valid(logQuery, query);
  const matches = newestFirst(org).filter((log) =>
    Date.parse(log.createdAt) >= start_date && Date.parse(log.createdAt) <= end_date &&
    (!status || log.status === status) && (!domain || log.fromEmail.endsWith(`@${domain}`)) &&
    (!recipient || log.toEmails.includes(recipient)) &&
    (!search || like(log.subject, search) || like(log.fromEmail, search))
  );
  const data = matches.slice((page - 1) * limit, page * limit).map((log) => {
    const { id, subject, fromEmail, toEmails, status, createdAt, attachments = [], source = "transactional" } = log;
    const newer = isNewer ? { hasAttachments: attachments.length > 0, source } : {};
    return { id, subject, fromEmail, toEmails, status, createdAt, ...newer };
  });
  const more = isNewer ? { hasMore: page * limit < matches.length, nextCursor: null } : {};
  return { object: "list", data, total: matches.length, page, limit, ...more };
}

/** Only the raw mail, which not every install keeps, has the Message-ID. */
function getLog({ org, params, isNewer }: Exchange): object {
  const log = org.logs.get(params[0]!) ?? refuse(404, "Email log not found");
  return isNewer ? { ...log, rawMessage: `Message-ID: ${headerIdOf(log)}\r\n\r\n` } : log;
}

/** The newest 50, failed ones included, with no paging. Only newer installs read `q`. */
function listSent({ org, query: { mailboxId, q }, isNewer }: Exchange): object[] {
  const mailbox = org.mailboxes.find(({ id }) => id === mailboxId);
  const matches = newestFirst(org).filter((log) =>
    (!mailboxId || log.fromEmail === mailbox?.email) &&
    (!q || !isNewer || [log.subject, log.textBody, log.fromEmail, ...log.toEmails].some((field) => like(field, q)))
  );
  return matches.slice(0, SENT_LIST_LENGTH).map((log) => {
    const { errorMessage = null, attachments = [], replyTo: _replyTo, source: _source, ...item } = log;
    if (!isNewer) return { ...item, messageId: log.id };
    const threadId = org.threads.values().find(({ entries }) => entries.includes(log))?.id ?? null;
    return { ...item, messageId: log.id, errorMessage, attachments, threadId, isStarred: false };
  });
}

export const logRoutes: Routes = {
  "GET /api/logs/v1/emails": listLogs,
  "GET /api/logs/v1/emails/*": getLog,
  "GET /api/inbox/v1/messages/sent": listSent,
};
