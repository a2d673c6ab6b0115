// What a move to the trash or to spam would take. Reloop trashes whole threads.
import type { Stakes } from "../../../backend/inbox.ts";
import { ToolError } from "../../../support/errors.ts";
import { fetchEach } from "../reading/lookups.ts";
import type { Requester } from "../request.ts";
import type { Survey } from "./survey.ts";
import type { Failures } from "./writes.ts";

const MAX_NAMED = 10;
/** Each hundred takes a request. */
const MAX_SENDERS_FETCHED = 300;

const THREAD_UNKNOWN = new ToolError({
  code: "conflict",
  message: "Its thread could not be read, and Reloop would trash any unread mail in it too, so it was left alone.",
  fix: "Try again, or tell the user.",
});

function hasUnread(ids: string[]): ToolError {
  const named = ids.slice(0, MAX_NAMED).join(", ") + (ids.length > MAX_NAMED ? " and more" : "");
  return new ToolError({
    code: "conflict",
    message: `Reloop trashes whole threads, and this one has unread mail, so it was left alone: ${named}.`,
    fix: "Show the user that mail. If it should go too, give its id as well.",
  });
}

/** The mails among `ids` that cannot be trashed without unread mail that nobody named. */
export function unreadLeftBehind(survey: Survey, ids: string[]): Failures {
  const unread = Map.groupBy(
    survey.othersSharing(ids, "threadId").filter(({ unread, spam }) => unread && !spam),
    ({ threadId }) => threadId,
  );
  const failures: Failures = new Map();
  for (const id of ids) {
    const mail = survey.mails.get(id);
    if (!mail || survey.folderOf(id) === "trash") continue;
    const others = unread.get(mail.threadId);
    if (others) failures.set(id, hasUnread(others.map(({ id }) => id)));
    else if (!survey.isSure(id)) failures.set(id, THREAD_UNKNOWN);
  }
  return failures;
}

/** The stakes of removing the received mails `ids`, and of discarding or cancelling `ours`. */
export function stakesOf(
  request: Requester,
  folder: "trash" | "spam",
  ids: string[],
  ours: string[],
  survey: Survey,
): Stakes {
  const along = folder === "trash" ? survey.othersSharing(ids, "threadId").map(({ id }) => id) : [];
  const moved = [...ids, ...along]
    .filter((id) => !survey.failures.has(id) && !survey.mails.get(id)?.spam && survey.folderOf(id) !== "trash");
  return {
    folder,
    isRemoval: true,
    isShared: false,
    moved: moved.length,
    async senders(): Promise<string[]> {
      const listed = moved.flatMap((id) => survey.mails.get(id)?.from ?? []);
      const others = moved.filter((id) => !survey.mails.get(id)?.from).slice(0, MAX_SENDERS_FETCHED);
      return [...listed, ...(await fetchEach(request, others, ({ from }) => from)).values()];
    },
    drafts: ours.filter((id) => !id.startsWith("eml_")),
    losesDrafts: true,
  };
}
