import { Skipped } from "../../../backend/batch.ts";
import type { Before, Changed, Clear, MessageChange, MessageFlags } from "../../../backend/inbox.ts";
import type { Call } from "../../../backend/provider.ts";
import { attempt, invalid, ToolError } from "../../../support/errors.ts";
import { timeOf } from "../reading/cursor.ts";
import { noSuchFolder, THREAD_FOLDERS } from "../reading/folders.ts";
import { fetchFlags, type Flags } from "../reading/lookups.ts";
import type { Requester } from "../request.ts";
import { warnOfFiled, warnOfMarked, warnOfUnchecked } from "./side_effects.ts";
import { stakesOf, unreadLeftBehind } from "./removal.ts";
import { Survey } from "./survey.ts";
import { changeThreads, discard, type Failures, failuresOf, setFlags } from "./writes.ts";

/** Up to this many mails are flagged one by one, without asking first which of them need it. */
const FEW = 10;

function isReceived(id: string): boolean {
  return id.startsWith("inb_");
}

function hasFlags({ unread, starred, spam }: Flags, wanted: MessageFlags): boolean {
  return (wanted.read ?? !unread) === !unread && (wanted.starred ?? starred) === starred &&
    (wanted.spam ?? spam) === spam;
}

function outcomeOf(id: string, failure: ToolError | Skipped | undefined, before: Before | undefined): Changed {
  if (failure instanceof Skipped) return { id, outcome: "skipped", error: failure.because.details };
  return failure
    ? { id, outcome: "failed", error: failure.details }
    : { id, outcome: "marked", ...before && { before } };
}

const HAS_NEWER_MAIL = new ToolError({
  code: "conflict",
  message: "Its thread has newer mail, which Reloop would take along, so it was left alone.",
  fix: "Read the thread, and then give its ids if they should change.",
});

/** One change to received mail. Reloop files whole threads and spreads the read flag, so other mail is touched too. */
class Change {
  /** How each mail was before, in what the change alters. */
  readonly before = new Map<string, Before>();
  readonly survey: Survey;
  readonly #spared: Failures = new Map();

  constructor(private readonly request: Requester, private readonly call: Call, public ids: string[]) {
    this.survey = new Survey(request, ids.filter(isReceived));
  }

  /** Finds out what the change would touch, and takes out the mails that must stay. It changes nothing. */
  async prepare({ read }: MessageFlags, folder: string | undefined, chosenAt: number): Promise<void> {
    if (read === undefined && !folder) return;
    await this.survey.explore();
    this.#spare(this.#withMailAfter(chosenAt));
  }

  /** Takes out the mails whose thread would take unread mail along to the trash. */
  spareUnread(): void {
    this.#spare(unreadLeftBehind(this.survey, this.ids));
  }

  async apply(flags: MessageFlags, folder: string | undefined): Promise<Failures> {
    const { read } = flags;
    if (read === undefined && !folder) {
      const current = await fetchFlags(this.request, this.ids);
      for (const [id, mail] of current) this.#noteBefore(id, mail, flags);
      return this.#flag(flags, false, current);
    }
    this.#noteAllBefore({ ...flags, spam: flags.spam ?? (folder === "inbox" ? false : undefined) }, folder);
    if (read !== undefined) await this.#flagThreads(read);
    const failures = await this.#flag(flags, folder === "inbox");
    await attempt(this.survey.catchUp());
    if (read !== undefined) await warnOfMarked(this.request, this.call, this.survey, this.ids, read);
    if (folder) await this.#file(folder, failures);
    warnOfUnchecked(this.call, this.survey, this.ids.filter((id) => !failures.has(id)));
    return new Map([...failures, ...this.#spared]);
  }

  #spare(failures: Failures): void {
    for (const failure of failures) this.#spared.set(...failure);
    this.ids = this.ids.filter((id) => !failures.has(id));
  }

  /** The mails whose thread has, or may have, mail that is later than their choosing. */
  #withMailAfter(chosenAt: number): Failures {
    const survey = this.survey;
    const later = new Set(
      survey.othersSharing(this.ids, "threadId").filter((mail) => timeOf(mail) > chosenAt).map(({ threadId }) =>
        threadId
      ),
    );
    const spared: Failures = new Map();
    for (const id of this.ids) {
      if (later.has(survey.mails.get(id)?.threadId)) spared.set(id, HAS_NEWER_MAIL);
      else if (chosenAt < Infinity && !survey.isSure(id)) spared.set(id, survey.failures.get(id) ?? HAS_NEWER_MAIL);
    }
    return spared;
  }

  #noteAllBefore(flags: MessageFlags, folder: string | undefined): void {
    const survey = this.survey;
    const withUnread = new Set(
      [...survey.mails.values()].filter(({ unread }) => unread).map(({ threadId }) => threadId),
    );
    for (const id of this.ids) {
      const mail = survey.mails.get(id);
      if (!mail) continue;
      // The flag goes back for the whole thread too, and no mail that was unread may stay read.
      const unread = flags.read && mail.threadId ? withUnread.has(mail.threadId) : mail.unread;
      const from = survey.folderOf(id);
      this.#noteBefore(id, { ...mail, unread }, flags, folder && from !== folder ? from : undefined);
    }
  }

  #noteBefore(id: string, { unread, starred, spam }: Partial<Flags>, wanted: MessageFlags, folder?: string): void {
    const before: Before = {
      ...wanted.read !== undefined && wanted.read === unread && { read: !unread },
      ...wanted.starred !== undefined && wanted.starred === !starred && { starred: !wanted.starred },
      // Moving a mail back to the inbox would clear its spam flag.
      ...((wanted.spam !== undefined && wanted.spam === !spam) || (folder && spam)) && { spam: Boolean(spam) },
      ...folder && { folder },
    };
    if (Object.keys(before).length > 0) this.before.set(id, before);
  }

  #threadsOf(ids: string[]): string[] {
    return [...new Set(ids.flatMap((id) => this.survey.mails.get(id)?.threadId ?? []))];
  }

  /** Older installs keep a thread's own flag apart from its mails'. It is read once all its received mail is. */
  async #flagThreads(read: boolean): Promise<void> {
    const unread = this.survey.othersSharing(this.ids, "threadId").filter((mail) => mail.unread);
    const threadIds = this.#threadsOf(this.ids.filter((id) => !read || this.survey.isSure(id)))
      .filter((threadId) => !read || !unread.some((mail) => mail.threadId === threadId));
    const { size } = await changeThreads(this.request, this.call, threadIds, read ? "read" : "unread");
    if (size > 0) this.call.warn(`For ${size} of these threads the thread's own read flag could not be updated.`);
  }

  async #flag(asked: MessageFlags, leavesSpam: boolean, known?: Map<string, Flags>): Promise<Failures> {
    const { read, starred } = asked;
    const flags = { read, starred, spam: asked.spam ?? (leavesSpam ? false : undefined) };
    if (Object.values(flags).every((flag) => flag === undefined)) return new Map();
    // Most mail is no spam, and on newer installs it has just got its thread's read flag. One request shows that.
    const mayBeDone = starred === undefined && asked.spam === undefined && this.ids.length > FEW;
    const current = known ?? await fetchFlags(this.request, mayBeDone ? this.ids : []);
    const left = this.ids.filter((id) => !current.has(id) || !hasFlags(current.get(id)!, flags));
    return failuresOf(left, (id) => setFlags(this.request, id, flags), this.call, "Marking mail");
  }

  async #file(folder: string, failures: Failures): Promise<void> {
    const ids = this.ids.filter((id) => !failures.has(id));
    const { action } = THREAD_FOLDERS.get(folder)!;
    const unfiled = await changeThreads(this.request, this.call, this.#threadsOf(ids), action);
    const threadless = invalid("Reloop files only threads, and has none for this mail.", "Mark it as read instead.");
    for (const id of ids) {
      const threadId = this.survey.mails.get(id)?.threadId;
      const failure = threadId
        ? unfiled.get(threadId)
        : this.survey.failures.get(id) ?? (folder === "inbox" ? undefined : threadless);
      if (failure) failures.set(id, failure);
    }
    warnOfFiled(this.call, this.survey, ids.filter((id) => !failures.has(id)), folder);
  }
}

/** Flags and files mails, with an outcome for each. Spam is a flag on Reloop, so moving mail there sets it. */
export async function changeMails(
  request: Requester,
  call: Call,
  ids: string[],
  { moveTo, ...flags }: MessageChange,
  { chosenAt = Infinity, clear, isUndo }: { chosenAt?: number; clear?: Clear; isUndo?: boolean },
): Promise<Changed[]> {
  if (moveTo === "spam") return changeMails(request, call, ids, { ...flags, spam: true }, { chosenAt, clear });
  if (moveTo !== undefined && !THREAD_FOLDERS.has(moveTo)) throw noSuchFolder(moveTo, "inbox, archive, trash or spam");
  const distinct = [...new Set(ids)];
  // Among received mail, sent mail is part of a conversation. It has no flags, and is filed only with its thread.
  const staying = new Set(distinct.some(isReceived) ? distinct.filter((id) => id.startsWith("eml_")) : []);
  const ours = new Set(moveTo ? distinct.filter((id) => !isReceived(id) && !staying.has(id)) : []);
  const moveOurs = async (id: string): Promise<void> => {
    if (moveTo === "trash") return await discard(request, call, id);
    throw invalid("Only received mail can be filed on Reloop.", "Give the id of a received mail of that thread.");
  };
  const change = new Change(request, call, distinct.filter((id) => !ours.has(id) && !staying.has(id)));
  await change.prepare(flags, moveTo, chosenAt);
  if (moveTo === "trash" && !isUndo) change.spareUnread();
  if (moveTo === "trash") await clear?.(stakesOf(request, "trash", change.ids, [...ours], change.survey));
  else if (flags.spam) await clear?.(stakesOf(request, "spam", change.ids, [], change.survey));
  const failures = new Map([
    ...await failuresOf([...ours], moveOurs, call),
    ...await change.apply(flags, moveTo),
  ]);
  return ids.map((id) =>
    staying.has(id) ? { id, outcome: "skipped" } : outcomeOf(id, failures.get(id), change.before.get(id))
  );
}
