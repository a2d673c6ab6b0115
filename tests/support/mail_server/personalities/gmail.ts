// Gmail's labels, by its documentation, ruby-gmail #60 and gmailgem/gmail #160. On the server behind the proxy, a mail
// has a label when a copy of it is in that folder, and the copies are kept alike here.
import { createHash } from "node:crypto";
import { decodeHTML } from "entities";
import PostalMime from "postal-mime";
import { type connectOtherClient, fetchedMail } from "../other_client.ts";
import type { Answer, Reply } from "../proxy.ts";
import { fromUtf8, header, hitsIn, only, SEARCH, uidIn, withTextKeys, wordsOf } from "./wire.ts";

export type OtherClient = Awaited<ReturnType<typeof connectOtherClient>>;
type Command = (line: string) => Promise<string>;

const LABELS: Record<string, string> = { INBOX: "\\Inbox", Sent: "\\Sent", Drafts: "\\Draft" };
const ALL = "Archive";
/** Mail in these has no label, and is not in All Mail. */
const APART = ["Trash", "Junk"];

interface Copy {
  folder: string;
  uid: number;
  raw: string;
}

const numberFor = (text: string) => String(createHash("sha256").update(text).digest().readBigUInt64BE());
const folderFor = (label: string) => Object.keys(LABELS).find((folder) => LABELS[folder] === label) ?? label;

function threadOf({ raw }: Copy) {
  const ids = ["References", "In-Reply-To", "Message-ID"].map((name) =>
    header(name).exec(raw)?.[0].match(/<.*?>/)?.[0]
  );
  return numberFor(ids.find(Boolean) ?? raw);
}

/** The mail of all folders. */
class Copies {
  #byFolder = new Map<string, { status: string; copies: Copy[] }>();

  constructor(readonly command: Command) {}

  in(folder: string, uids?: number[]) {
    return (this.#byFolder.get(folder)?.copies ?? []).filter(({ uid }) => uids?.includes(uid) ?? true);
  }

  of({ raw }: Copy) {
    return [...this.#byFolder.values()].flatMap(({ copies }) => copies.filter((copy) => copy.raw === raw));
  }

  /** Takes in what has been delivered, appended or removed. Any mail with a label is in All Mail too. */
  async catchUp() {
    const names = [...(await this.command('LIST "" "*"')).matchAll(/^\* LIST (?!.*Noselect).*? "\/" "?(.*?)"?\r/gm)];
    for (const [, folder] of names) await this.#read(folder!);
    for (const folder of this.#byFolder.keys().filter((folder) => !APART.includes(folder))) {
      for (const copy of this.in(folder)) await this.add(copy, ALL);
    }
  }

  async add(copy: Copy, folder: string) {
    if (this.of(copy).some((other) => other.folder === folder)) return;
    await this.run(copy, `COPY # "${folder}"`);
    await this.#read(folder);
  }

  async remove(copy: Copy, isWanted: (folder: string) => boolean) {
    for (const other of this.of(copy).filter(({ folder }) => isWanted(folder))) {
      await this.run(other, "STORE # +FLAGS (\\Deleted)", "EXPUNGE #");
      await this.#read(other.folder);
    }
  }

  /** Runs commands on one copy, whose UID takes the place of `#`. */
  async run({ folder, uid }: Copy, ...commands: string[]) {
    await this.command(`SELECT "${folder}"`);
    for (const command of commands) await this.command(`UID ${command.replace("#", `${uid}`)}`);
    await this.command("UNSELECT");
  }

  async #read(folder: string) {
    const status = /\(.*\)/.exec(await this.command(`STATUS "${folder}" (MESSAGES UIDNEXT)`))![0];
    if (status === this.#byFolder.get(folder)?.status) return;
    await this.command(`EXAMINE "${folder}"`);
    const mails = /MESSAGES 0/.test(status) ? [] : fetchedMail(await this.command("FETCH 1:* (UID FLAGS BODY.PEEK[])"));
    await this.command("UNSELECT");
    this.#byFolder.set(folder, { status, copies: mails.map(({ uid, raw }) => ({ folder, uid, raw })) });
  }
}

/** A move takes off the label of the folder that it is made from, and no other. */
async function file(copies: Copies, mails: Copy[], target: string, isMove: boolean): Promise<Reply> {
  for (const mail of mails) {
    await copies.add(mail, target);
    await copies.remove(
      mail,
      (folder) => folder !== target && (APART.includes(target) || (isMove && folder === mail.folder && folder !== ALL)),
    );
  }
  await copies.catchUp();
  const validity = /UIDVALIDITY (\d+)/.exec(await copies.command(`STATUS "${target}" (UIDVALIDITY)`))![1];
  const uids = mails.map((mail) => copies.of(mail).find(({ folder }) => folder === target)!.uid);
  return [mails.length > 0 ? `OK [COPYUID ${validity} ${mails.map(({ uid }) => uid)} ${uids}] Success` : "OK Success"];
}

/** The label of the open folder is neither listed nor can it be taken off. */
function labelsOf(copies: Copies, mail: Copy) {
  return copies.of(mail).map(({ folder }) => folder).filter((folder) => ![mail.folder, ALL, ...APART].includes(folder))
    .map((folder) => JSON.stringify(LABELS[folder] ?? folder));
}

/** Gmail searches the text as a reader sees it. */
async function searchKeyFor(mails: Copy[]) {
  const texts = await Promise.all(mails.map(async ({ raw }) => {
    const { subject, text, html = "" } = await PostalMime.parse(raw);
    return `${subject} ${text} ${decodeHTML(html.replace(/<[^>]*>/g, ""))}`.toLowerCase();
  }));
  const meets: Record<string, (mail: Copy, at: number, text: string) => boolean> = {
    "X-GM-RAW": (_, at, text) => texts[at]!.includes(fromUtf8(text).replaceAll('"', "").toLowerCase()),
    "X-GM-THRID": (mail, _, text) => threadOf(mail) === text,
  };
  return (where: string, text: string) =>
    meets[where] && only(mails.filter((mail, at) => meets[where]!(mail, at, text)).map(({ uid }) => uid));
}

export function gmail(other: () => OtherClient): () => Answer {
  let known: Copies | undefined;
  const withCopies = <T>(work: (copies: Copies) => T | Promise<T>) =>
    other().inTurn(async (command) => await work(known ??= new Copies(command)));
  return () => {
    let open = "";
    return async (command, ask) => {
      const words = wordsOf(command).map(({ value }) => value);
      const [name, set, argument] = words.slice(words[0] === "UID" ? 1 : 0) as [string, string, string];
      if (name === "SELECT" || name === "EXAMINE") open = set;
      if (/^(?:SELECT|EXAMINE|LIST)$/.test(name)) await withCopies((copies) => copies.catchUp());
      if (SEARCH.test(command) && / X-GM-/.test(command)) {
        const key = await withCopies((copies) => searchKeyFor(copies.in(open)));
        return ask(withTextKeys(command, key).replace(" CHARSET UTF-8", ""));
      }
      if (name === "FETCH") {
        const reply = await ask(command.replace(/ X-GM-\w+/g, ""));
        return withCopies(async (copies) => {
          if (reply.some((response) => uidIn(response) && !copies.in(open, [uidIn(response)])[0])) {
            await copies.catchUp();
          }
          return reply.map((response) => {
            const [mail] = copies.in(open, [uidIn(response)]);
            const items = mail && [
              `X-GM-MSGID ${numberFor(mail.raw)}`,
              `X-GM-THRID ${threadOf(mail)}`,
              `X-GM-LABELS (${labelsOf(copies, mail).join(" ")})`,
            ].filter((item) => command.includes(item.split(" ")[0]!));
            return items?.length ? response.replace("(", () => `(${items.join(" ")} `) : response;
          });
        });
      }
      if (!/^(?:MOVE|COPY|STORE)$/.test(name)) return ask(command);
      const uids = hitsIn(await ask(`UID SEARCH UID ${set}`));
      return withCopies(async (copies) => {
        const mails = copies.in(open, uids);
        if (name !== "STORE") return file(copies, mails, argument, name === "MOVE");
        const folders = words.slice(5, -1).map(folderFor).filter((folder) => folder !== open);
        for (const mail of mails) {
          if (argument === "-X-GM-LABELS") await copies.remove(mail, (folder) => folders.includes(folder));
          else if (argument === "+X-GM-LABELS") { for (const folder of folders) await copies.add(mail, folder); }
          else for (const copy of copies.of(mail)) await copies.run(copy, command.replace(/^UID STORE \S+/, "STORE #"));
        }
        return ["OK Success"];
      });
    };
  };
}
