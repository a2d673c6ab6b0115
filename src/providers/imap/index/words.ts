import type { Call } from "../../../backend/provider.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import { nameFolders } from "../reading/scope.ts";
import type { Session } from "../session/session.ts";
import type { Index } from "./mod.ts";
import { inRounds } from "./rounds.ts";
import { type Indexed, keysWith } from "./rows.ts";

/** Keeps one search of unindexed bodies well inside the time that a command has. */
const LARGEST_SEARCH = 8000;

/** The mails that have every word, in their headers or else in their body, and a sentence on any that could not be told. */
export async function withWords(
  mails: Indexed[],
  words: string[],
  deadline: number,
  index: Index,
  { session, call }: { session: Session; call: Call },
): Promise<{ mails: Indexed[]; gaps: string[] }> {
  const startedAt = performance.now();
  const untold = new Set<Indexed>();
  let failure: ToolError | undefined;
  // The longest word is likely to be the rarest, and leaves the fewest bodies to search for the others.
  for (const word of words.toSorted((one, other) => other.length - one.length)) {
    const folders = [...Map.groupBy(mails, ({ source }) => source)].map(([source, inFolder]) => {
      const inHeaders = new Set(index.cache.read((database) => keysWith(database, source, word)));
      const verdicts = index.bodies.verdictsOn(word, source);
      const verdictOn = ({ key, uid }: Indexed): boolean | undefined => inHeaders.has(key) || verdicts.get(uid);
      const uids = inFolder.filter((mail) => verdictOn(mail) === undefined).map(({ uid }) => uid).sort((a, b) => a - b);
      return { source, inFolder, verdicts, verdictOn, uids };
    });
    const searched = await attempt(
      inRounds(folders, {
        deadline,
        largest: LARGEST_SEARCH,
        isDone: () => failure !== undefined,
      }, async ({ source, verdicts }, uids) => {
        await session.read((connection) => index.bodies.ask(word, uids, connection, source, verdicts), call.signal);
        const seconds = (performance.now() - startedAt) / 1000;
        if (seconds > 1) call.progress(seconds, (deadline - startedAt) / 1000, "Searching the text of the mail");
      }),
    );
    if (searched instanceof ToolError) failure = searched;
    mails = folders.flatMap(({ inFolder, verdictOn }) => {
      for (const mail of inFolder) if (verdictOn(mail) === undefined) untold.add(mail);
      return inFolder.filter((mail) => verdictOn(mail) !== false);
    });
  }
  const unsure = mails.filter((mail) => untold.has(mail));
  if (unsure.length === 0) return { mails, gaps: [] };
  const where = nameFolders([...new Set(unsure.map(({ source }) => source.folder))]);
  const why = failure?.message ?? "There was no time for more. Ask again to go on, or narrow it with since or from.";
  return {
    mails: mails.filter((mail) => !untold.has(mail)),
    gaps: [`Only the headers of ${unsure.length} mails in ${where} were searched, and not their text. ${why}`],
  };
}
