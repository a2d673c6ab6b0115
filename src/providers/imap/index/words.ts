import type { MessageQuery } from "../../../backend/finding.ts";
import { bodyHas, wordsOf } from "../../../backend/matching.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { fetchSound } from "../reading/load.ts";
import { newestFirst } from "../reading/order.ts";
import type { Source } from "../reading/outline.ts";
import { nameFolders } from "../reading/scope.ts";
import { TEXT_BYTES } from "../reading/texts.ts";
import { readBodies } from "./bodies.ts";
import type { Verdicts } from "./body_search.ts";
import type { Index } from "./mod.ts";
import { inRounds } from "./rounds.ts";
import { type Indexed, keysWith } from "./rows.ts";

/** Keeps one search of unindexed bodies well inside the time that a command has. */
const LARGEST_SEARCH = 8000;
/** How many texts one question reads where the server cannot tell, and how many at a time. Providers limit traffic. */
const MOST_READ = 200;
const READ_AT_ONCE = 25;
const GO_ON = "Ask again to go on, or narrow it with since or from.";

/** One question's search for its words. */
class WordSearch {
  /** What is known of each word that has been looked for, by folder. */
  readonly #known = new Map<Source, { word: string; inHeaders: Set<number>; verdicts: Verdicts }[]>();
  readonly #startedAt = performance.now();

  constructor(private readonly deadline: number, private readonly index: Index, private readonly context: ImapCall) {}

  /** Whether a mail has all the words so far. Undefined where the server has yet to be asked. */
  verdictOn({ source, key, uid }: Indexed): boolean | "unsure" | undefined {
    const all = this.#known.get(source)!.map(({ inHeaders, verdicts }) => inHeaders.has(key) || verdicts.get(uid));
    if (all.includes(false)) return false;
    return all.includes("unsure") ? "unsure" : all.every((verdict) => verdict === true) || undefined;
  }

  /** Looks for a word in the headers of `mails`, and has the server search the text of the rest. */
  async lookFor(word: string, mails: Indexed[], mayAsk: boolean): Promise<void> {
    const { index, deadline, context: { session, call } } = this;
    const folders = [...Map.groupBy(mails, ({ source }) => source)].map(([source, inFolder]) => {
      const inHeaders = new Set(index.cache.read((database) => keysWith(database, source, word)));
      const verdicts = index.bodies.verdictsOn(word, source);
      this.#known.set(source, [...this.#known.get(source) ?? [], { word, inHeaders, verdicts }]);
      const isOpen = (uid: number): boolean => typeof verdicts.get(uid) !== "boolean" && verdicts.get(uid) !== "unsure";
      const open = new Map(
        inFolder.filter(({ key, uid }) => !inHeaders.has(key) && isOpen(uid)).map((one) => [one.uid, one]),
      );
      return { source, verdicts, open, uids: [...open.keys()].sort((a, b) => a - b) };
    });
    if (!mayAsk) return;
    await inRounds(folders, { deadline, largest: LARGEST_SEARCH }, async ({ source, verdicts, open }, uids) => {
      await session.read(async (connection) => {
        await index.bodies.ask(word, uids, connection, source, verdicts);
        await index.bodies.weigh(word, uids.map((uid) => open.get(uid)!), connection, source, verdicts);
      }, call.signal);
      this.#report();
    });
  }

  /** Reads the text of `mails` in their order, until the deadline. */
  async read(mails: Indexed[]): Promise<void> {
    for (let start = 0; start < mails.length; start += READ_AT_ONCE) {
      for (const [source, some] of Map.groupBy(mails.slice(start, start + READ_AT_ONCE), ({ source }) => source)) {
        if (performance.now() > this.deadline) return;
        const bodies = await fetchSound(
          source,
          some.map(({ uid }) => uid),
          (connection, uids) => readBodies(connection, source, uids, TEXT_BYTES.listed),
          this.context,
        );
        for (const { word, verdicts } of this.#known.get(source)!) {
          // The server's hit stands, since it may have found the word in a file.
          for (const body of bodies) verdicts.set(body.uid, verdicts.get(body.uid) === true || bodyHas(body, word));
        }
        this.#report();
      }
    }
  }

  #report(): void {
    const [seconds, total] = [(performance.now() - this.#startedAt) / 1000, (this.deadline - this.#startedAt) / 1000];
    if (seconds > 1) this.context.call.progress(seconds, total, "Searching the text of the mail");
  }
}

function gapFor(mails: Indexed[] | undefined, why: (newest: Indexed) => string): string[] {
  if (!mails) return [];
  const where = nameFolders([...new Set(mails.map(({ source }) => source.folder))]);
  const newest = mails.reduce((one, other) => other.at > one.at ? other : one);
  return [`Only the headers of ${mails.length} mails in ${where} were searched, and not their text. ${why(newest)}`];
}

/** The mails that have every word, in their headers or else in their body, and a sentence on any that could not be told. */
export async function withWords(
  candidates: Indexed[],
  { search: typed, isRepeat }: MessageQuery,
  deadline: number,
  index: Index,
  context: ImapCall,
): Promise<{ mails: Indexed[]; gaps: string[] }> {
  // The longest word is likely to be the rarest, and leaves the fewest bodies to search for the others.
  const words = wordsOf(typed).sort((one, other) => other.length - one.length);
  if (words.length === 0) return { mails: candidates, gaps: [] };
  const search = new WordSearch(deadline, index, context);
  let failure: ToolError | undefined;
  let mails = candidates;
  for (const word of words) {
    const searched = await attempt(search.lookFor(word, mails, !failure));
    if (searched instanceof ToolError) failure = searched;
    mails = mails.filter((mail) => search.verdictOn(mail) !== false);
  }
  const unsure = mails.filter((mail) => search.verdictOn(mail) === "unsure").sort(newestFirst);
  if (!failure && unsure.length > 0) {
    // A wait asks over and over, and would otherwise work its way through the whole mailbox.
    const since = isRepeat && candidates.toSorted(newestFirst)[MOST_READ - 1]?.at || -Infinity;
    const read = await attempt(search.read(unsure.filter(({ at }) => at >= since).slice(0, MOST_READ)));
    if (read instanceof ToolError) failure = read;
  }
  const byVerdict = Map.groupBy(mails, (mail) => search.verdictOn(mail));
  return {
    mails: byVerdict.get(true) ?? [],
    gaps: [
      ...gapFor(byVerdict.get(undefined), () => failure?.message ?? `There was no time for more. ${GO_ON}`),
      ...gapFor(
        byVerdict.get("unsure"),
        ({ at }) =>
          "This mail server's search can miss or invent a match, so Postern reads the likely mails itself, newest first. " +
          `It got back to ${new Date(at).toISOString().slice(0, 10)}. ${failure?.message ?? GO_ON}`,
      ),
    ],
  };
}
