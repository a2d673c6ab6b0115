// A freelancer's year of mail, in nested folders and filed out of order, with the truth about each mail beside it.
import { ACCOUNT, type MailServer } from "./mail_server.ts";
import { FOLDERS } from "./mail_server/setup.ts";
import { seeded } from "./seeded.ts";

/** The moment that the mailbox is looked at: the evening of 20 October in Los Angeles, and the 21st in UTC. */
export const NOW = "2025-10-21T03:00:00Z";
const HOUR = 3600_000;
const DAY = 24 * HOUR;

export const CLIENTS = ["Acme", "Birchwood", "Cobalt", "Dunmore"];
export const YEAR_FOLDERS = {
  ...FOLDERS,
  ...Object.fromEntries(
    ["Archives/2025", "Receipts", "Projects/Old", ...CLIENTS.map((name) => `Clients/${name}`)].map((
      name,
    ) => [name, null]),
  ),
};

export interface Mail {
  kind: "newsletter" | "receipt" | "notice" | "talk" | "away";
  folder: string;
  at: number;
  from: string;
  fromName: string;
  to: string;
  toName?: string;
  /** No two mails have the same one, but for the mails of a conversation. */
  subject: string;
  body: string;
  messageId: string;
  references: string[];
  conversation?: number;
  flags: string[];
  file?: string;
  cents?: number;
}

const FIRST_NAMES = "Ana Ben Chloe Dev Elif Femi Greta Hiro Ines Jon Kim Luca".split(" ");
const PEOPLE = FIRST_NAMES.map((name, n) => {
  const client = CLIENTS[n % CLIENTS.length]!;
  return { name: `${name} of ${client}`, address: `${name}@${client}.example`.toLowerCase(), client };
});
export const JOSE = { name: "José Álvarez", address: "ja@estudio.example", client: "Acme" };
const PAPERS = "design type product frontend money books cities food travel running science film".split(" ");
const SHOPS = ["Hetzwerk", "Figmint", "Railpass", "Paperhaus"];
const TOPICS = [
  "Logo draft",
  "Timeline",
  "Homepage copy",
  "Budget for spring",
  "Photo shoot",
  "Brand guide",
  "Kick-off",
];

/** About `size` mails, in the order in which they were put in their folders. */
export function yearOfMail(size = 2900, seed = 1): Mail[] {
  const pick = seeded(seed);
  const upTo = (count: number) => pick(Array.from({ length: count }, (_, n) => n));
  const share = (count: number) => Math.round(count * size / 2900);
  const now = Date.parse(NOW);
  const someTime = (days = 365) => now - upTo(days) * DAY - upTo(24) * HOUR - upTo(60) * 60_000 - upTo(60) * 1000;
  const mails: Mail[] = [];
  function add(mail: Pick<Mail, "kind" | "folder" | "at" | "from" | "fromName" | "subject"> & Partial<Mail>) {
    const usual = { to: ACCOUNT, body: "Details are below. Thank you.", references: [], flags: ["\\Seen"] };
    mails.push({ ...usual, messageId: `m${mails.length}.${seed}@mail.example`, ...mail });
    return mails.at(-1)!;
  }
  const filed = (at: number, own: string) =>
    at < now - 200 * DAY ? pick(["Archives/2025", own]) : pick(["INBOX", "Archive", own]);

  for (let n = 0; n < share(800); n++) {
    const paper = pick(PAPERS);
    add({
      kind: "newsletter",
      folder: "INBOX",
      at: someTime(),
      from: `news@${paper}.example`,
      fromName: `The ${paper} letter`,
      subject: `This week in ${paper}, issue ${n}`,
    });
  }
  for (let n = 0; n < share(120); n++) {
    const [shop, at, cents] = [pick(SHOPS), someTime(), 500 + upTo(300) * 97];
    const subject = `Receipt ${n} from ${shop}: $${(cents / 100).toFixed(2)}`;
    add({
      kind: "receipt",
      folder: pick([filed(at, "Receipts"), "Archives/2025"]),
      at,
      from: `no-reply@${shop.toLowerCase()}.example`,
      fromName: shop,
      subject,
      cents,
    });
  }
  for (let conversation = 0; conversation < share(420); conversation++) {
    const person = conversation % 70 === 0 ? JOSE : pick(PEOPLE);
    const subject = `${pick(TOPICS)} ${conversation}`;
    const length = conversation === 1 ? 6 : pick([1, 2, 2, 3, 3, 4]);
    let [at, isOurs] = [Math.min(someTime(), now - 7 * DAY), pick([true, false])];
    const references: string[] = [];
    for (let turn = 0; turn < length; turn++, at += HOUR + upTo(20) * HOUR, isOurs = !isOurs) {
      const theirs = { folder: filed(at, `Clients/${person.client}`), from: person.address, fromName: person.name };
      const ours = { folder: "Sent", from: ACCOUNT, fromName: "Alice", to: person.address, toName: person.name };
      const mail = add({
        kind: "talk",
        ...isOurs ? ours : theirs,
        at,
        subject: turn === 0 ? subject : `Re: ${subject}`,
        body: `Note ${turn} on this. Let me know what you think.`,
        // Some programs name only the parent.
        references: conversation % 5 === 1 ? references.slice(-1) : [...references],
        conversation,
      });
      references.push(mail.messageId);
      if (conversation % 40 === 7 && !isOurs) mail.flags.push("\\Flagged");
      if (conversation % 9 === 3 && turn === 0) {
        mail.file = conversation === 12 ? "contract.pdf" : `draft-${conversation}.pdf`;
      }
      if (turn === length - 1 && isOurs && conversation % 6 === 0) {
        add({
          kind: "away",
          ...theirs,
          at: at + 60_000,
          subject: `Automatic reply: ${subject}`,
          references: [...references],
          conversation,
        });
      }
    }
  }
  for (let n = 0; mails.length < size; n++) {
    const at = n < 25 ? now - n * 1.5 * HOUR : someTime();
    add({
      kind: "notice",
      folder: n < 25 ? "INBOX" : filed(at, "Projects/Old"),
      at,
      from: `noreply@${pick(["tracker", "calendar", "bank"])}.example`,
      fromName: "Updates",
      subject: `Your update number ${n}`,
    });
  }
  const inInbox = mails.filter(({ folder }) => folder === "INBOX").sort((one, other) => other.at - one.at);
  for (const mail of inInbox.slice(0, share(136))) mail.flags.shift();
  for (const mail of mails.filter(({ folder }) => folder === "Clients/Acme").slice(0, 3)) mail.flags.shift();
  // Mail is in the order of arrival, but for what was filed or moved back later.
  const filedAt = new Map(
    mails.map((mail) => [mail, mail.folder === "INBOX" && upTo(50) > 0 ? mail.at : mail.at + upTo(300) * DAY]),
  );
  return mails.sort((one, other) => filedAt.get(one)! - filedAt.get(other)!);
}

const encoded = (name: string) =>
  /^[ -~]*$/.test(name) ? name : `=?utf-8?b?${new TextEncoder().encode(name).toBase64()}?=`;

/** A mail as its sender wrote it. */
export function rawOf({ kind, at, from, fromName, to, toName, subject, body, messageId, references, file }: Mail) {
  const host = from.split("@")[1];
  const text = `Content-Type: text/plain; charset=utf-8\n\n${body}`;
  const attached =
    `Content-Type: application/pdf\nContent-Disposition: attachment; filename="${file}"\nContent-Transfer-Encoding: base64\n\nJVBERi0xLjQK`;
  return [
    `From: ${encoded(fromName)} <${from}>`,
    `To: ${toName ? `${encoded(toName)} <${to}>` : to}`,
    `Subject: ${subject}`,
    `Date: ${new Date(at).toUTCString()}`,
    `Message-ID: <${messageId}>`,
    ...references.length > 0 ? [`In-Reply-To: <${references.at(-1)}>`] : [],
    ...references.length > 1 ? [`References: ${references.map((id) => `<${id}>`).join(" ")}`] : [],
    ...kind === "newsletter" ? [`List-Id: <news.${host}>`, `List-Unsubscribe: <https://${host}/leave?u=4711>`] : [],
    ...kind === "away" ? ["Auto-Submitted: auto-replied"] : [],
    "MIME-Version: 1.0",
    file ? `Content-Type: multipart/mixed; boundary=b\n\n--b\n${text}\n--b\n${attached}\n--b--\n` : `${text}\n`,
  ].join("\n");
}

/** Puts the mails on a server that has {@linkcode YEAR_FOLDERS}. */
export async function deliverAll(server: MailServer, mails: Mail[]) {
  for (const mail of mails) {
    await server.deliver(rawOf(mail), { folder: mail.folder, flags: mail.flags, date: new Date(mail.at) });
  }
}
