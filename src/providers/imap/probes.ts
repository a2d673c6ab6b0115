import type { Finding } from "../../backend/provider.ts";
import { attempt, ToolError } from "../../support/errors.ts";
import { hostAndPort } from "../../config/endpoint.ts";
import { failedCheck } from "./failed_check.ts";
import { folderWithRole } from "./folder_names.ts";
import type { Connection } from "./session/connection.ts";
import type { Session } from "./session/session.ts";

const SPECIAL_ROLES = ["sent", "drafts", "archive", "spam", "trash"] as const;

/** Microsoft can accept a login and then refuse every command, so a login alone shows nothing. */
async function checkInbox(connection: Connection): Promise<Finding> {
  const { exists } = await connection.open("INBOX");
  return { verdict: "ok", subject: "inbox", text: `INBOX opens; mails: ${exists}` };
}

async function checkFolders(connection: Connection): Promise<Finding> {
  const found = [];
  const missing = [];
  for (const role of SPECIAL_ROLES) {
    const folder = await folderWithRole(connection, role);
    if (folder) found.push(`${role}: ${folder.path}`);
    else missing.push(role);
  }
  if (missing.length === 0) return { verdict: "ok", subject: "folders", text: found.join(", ") };
  const text = [...found, `none for ${missing.join(", ")}. A missing one is made when mail is first put there.`];
  return { verdict: "warn", subject: "folders", text: text.join(", ") };
}

function checkExtensions({ canMove, client: { capabilities } }: Connection): Promise<Finding> {
  const moving = canMove ? "mail can be moved" : "mail cannot be moved, as the server has neither MOVE nor UIDPLUS";
  const waiting = capabilities.has("IDLE") ? "new mail is announced" : "new mail is polled for";
  return Promise.resolve({ verdict: canMove ? "ok" : "warn", subject: "extensions", text: `${moving}; ${waiting}` });
}

/** Logs in and looks around, changing nothing. Stops at the first failure. */
export async function* probeImap(session: Session): AsyncGenerator<Finding> {
  const { imap, login } = session.account;
  const loggedIn: Finding = { verdict: "ok", subject: "IMAP", text: `logged in to ${hostAndPort(imap)} as ${login}` };
  const checks = {
    IMAP: () => Promise.resolve(loggedIn),
    inbox: checkInbox,
    folders: checkFolders,
    extensions: checkExtensions,
  };
  for (const [subject, check] of Object.entries(checks)) {
    const finding = await attempt(session.read(check));
    if (finding instanceof ToolError) {
      yield failedCheck(subject, finding.details, session.account);
      return;
    }
    yield finding;
  }
}
