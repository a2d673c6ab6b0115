// How providers differ from an honest server. All of it comes from other people's reports: none was contacted.
import { createHash } from "node:crypto";
import { decodeWords } from "postal-mime";
import type { Answer, Manner } from "../proxy.ts";
import { FOLDERS, type MailServerOptions } from "../setup.ts";
import { gmail, type OtherClient } from "./gmail.ts";
import { header, hitsIn, NOTHING, only, SEARCH, storedMail, toUtf8, withHeaders, withTextKeys } from "./wire.ts";

export interface Personality extends Manner {
  /** What the server behind the proxy is started with, unless a test says otherwise. */
  options?: MailServerOptions;
  /** Its names for the usual folders, which tests may go on using. */
  names?: Record<string, string>;
  /** What its SMTP server makes of a mail. */
  submits?(raw: string): string;
}

const YAHOO = { found: 1000, shown: 10_000 };
/** The proxy reads only the plain answer to a search, and a modification sequence would give its changes away. */
const PLAIN = ["ESEARCH", "CONDSTORE", "QRESYNC", "WITHIN"];

/** Moves the mails one by one and last first, and reports the new UIDs as if they had gone in order. */
const moveBackwards: Answer = async (command, ask) => {
  const [, , set, ...target] = command.split(" ");
  const uids = hitsIn(await ask(`UID SEARCH UID ${set}`));
  const responses = [];
  for (const uid of uids.toReversed()) responses.push(...await ask(`UID MOVE ${uid} ${target.join(" ")}`));
  const copies = responses.flatMap((response) => [...response.matchAll(/COPYUID (\d+) \d+ (\d+)/g)]);
  if (copies.length === 0) return ask(command);
  const claim = `* OK [COPYUID ${copies[0]![1]} ${uids} ${copies.map((copy) => copy[2])}] Moved`;
  return [claim, ...responses.filter((response) => response.endsWith(" EXPUNGE")), "OK Done"];
};

/** node-imap #737, MailKit #1055 and #1405, aioimaplib #126, and agentmail's notes. AOL runs the same server. */
function yahoo(): Answer {
  /** The lowest UID of the open folder that is shown. */
  let lowest = 1;
  return async (command, ask) => {
    if (command.startsWith("UID MOVE ")) return moveBackwards(command, ask);
    if (SEARCH.test(command)) {
      if (/ CHARSET /.test(command)) return ["BAD [CLIENTBUG] UID SEARCH Command arguments invalid"];
      if (/HEADER "?(?:REFERENCES|IN-REPLY-TO)/i.test(command)) return ["NO [SERVERBUG] UID SEARCH Server error"];
      const reply = await ask(command);
      const hits = hitsIn(reply).filter((uid) => uid >= lowest).slice(-YAHOO.found);
      return reply.map((response) => response.startsWith("* SEARCH") ? ["* SEARCH", ...hits].join(" ") : response);
    }
    const reply = await ask(command.replace(" EMAILID", ""));
    if (/^(?:SELECT|EXAMINE) /.test(command)) {
      const isLarge = (response: string) => Number(/^\* (\d+) EXISTS/.exec(response)?.[1]) > YAHOO.shown;
      lowest = reply.some(isLarge) ? hitsIn(await ask("UID SEARCH ALL")).at(-YAHOO.shown)! : 1;
      return reply.map((response) => isLarge(response) ? `* ${YAHOO.shown} EXISTS` : response);
    }
    return withHeaders(
      reply,
      (lines, section) =>
        section === "HEADER" ? lines : lines.replace(new RegExp(`${header("List-Unsubscribe").source}\\r\\n`, "im"), "")
          .replace(header("From"), (from) => toUtf8(decodeWords(from))),
    );
  };
}

/** A server to which every key for text is the same. */
function searchesFor(key: string): () => Answer {
  return () => (command, ask) =>
    ask(SEARCH.test(command) ? withTextKeys(command, () => key).replace(" CHARSET UTF-8", "") : command);
}

/** Bridge's own source, and that of its IMAP server gluon. */
const bridge: Answer = async (command, ask) => {
  if (SEARCH.test(command) && / BODY /.test(command)) {
    const mails = await storedMail(ask);
    const holding = (text: string) => mails.filter(({ body }) => body.toLowerCase().includes(text.toLowerCase()));
    const key = (where: string, text: string) =>
      where === "BODY" ? only(holding(text).map(({ uid }) => uid)) : undefined;
    return ask(withTextKeys(command, key).replace(" CHARSET UTF-8", ""));
  }
  return withHeaders(await ask(command), (lines, section) => {
    if (section !== "HEADER" && !section.includes("REFERENCES")) return lines;
    const own = createHash("sha256").update(header("Message-ID").exec(lines)?.[0] ?? lines).digest("base64url");
    const withField = header("References").test(lines) ? lines : `References:\r\n${lines}`;
    return withField.replace(header("References"), `$& <${own}@protonmail.internalid>`);
  });
};

/** MailKit's transcripts. That the translated name cannot be opened is so far known only of old Gmail. */
const zoho: Answer = async (command, ask) => {
  if (!command.startsWith("XLIST ")) return ask(command);
  return (await ask(command.slice(1))).map((response) =>
    response.replace(/^\* LIST /, "* XLIST ").replace("\\Junk", "\\Spam")
      .replace(/^\* XLIST \(.*\) (\S+) "?INBOX"?$/, '* XLIST (\\Noinferiors \\Inbox) $1 "Posteingang"')
  );
};

/** MailKit's issue115.txt, #808, and node-imap #735. */
const exchange: Answer = async (command, ask) => {
  if (!SEARCH.test(command)) {
    return (await ask(command)).map((response) => response.replace(/^\* OK (\[COPYUID .*\]).*/, "$1"));
  }
  if (/ CHARSET /.test(command)) return ["NO [BADCHARSET (US-ASCII)] The specified charset is not supported."];
  return ask(withTextKeys(command, (where) => where === "REFERENCES" ? NOTHING : undefined));
};

/** Each is made anew for a server, with a connection of its own to it. */
export const PERSONALITIES: Record<string, (other: () => OtherClient) => Personality> = {
  yahoo: () => ({ announces: ["OBJECTID", `MESSAGELIMIT=${YAHOO.found}`], hides: PLAIN, answerer: yahoo }),
  // MailKit #946 and #1143, imapclient #552, and chatmail/core #4798. The reports name only keys for headers.
  qq: () => ({
    options: { filesSent: true },
    answerer: searchesFor("ALL"),
    submits: (raw) =>
      raw.replace(/^Message-ID:/im, `Message-ID: <tencent_${crypto.randomUUID()}@qq.com>\r\nX-OQ-MSGID:`),
  }),
  // imapclient #552, and EmailEngine's source. The reports name only keys for headers.
  "163": () => ({ hides: ["IDLE"], answerer: searchesFor(NOTHING) }),
  bridge: () => ({ options: { filesSent: true }, answerer: () => bridge }),
  // MailKit's transcripts, thunderbird-android #7704, and aerion #98.
  icloud: () => ({
    hides: ["SPECIAL-USE", "MOVE", "LIST-EXTENDED", "LIST-STATUS"],
    names: { Sent: "Sent Messages", Trash: "Deleted Messages" },
    options: {
      folders: {
        ...{ "Sent Messages": "\\Sent", "Deleted Messages": "\\Trash", "Sent Items": null, "Deleted Items": null },
        ...{ Drafts: null, Junk: null, Archive: null },
      },
    },
  }),
  gmail: (other) => ({
    announces: ["X-GM-EXT-1"],
    hides: [...PLAIN, "LIST-STATUS"],
    // All Mail's name differs by language, so the usual one will do.
    options: { filesSent: true, folders: { ...FOLDERS, Archive: "\\All" } },
    answerer: gmail(other),
  }),
  zoho: () => ({ announces: ["XLIST"], hides: ["SPECIAL-USE", "LIST-EXTENDED", "LIST-STATUS"], answerer: () => zoho }),
  exchange: () => ({ answerer: () => exchange }),
};
