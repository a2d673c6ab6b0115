// Scores the mails and documents that were once misread: deno task score:misread FOLDER
// deno-lint-ignore-file no-explicit-any
import { existsSync } from "node:fs";
import { join } from "node:path";
import { reportOn } from "../../src/cli/inspect.ts";
import { parseEml } from "../../src/sandbox/eml.ts";
import { unfenced } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { startMailServer } from "../support/mail_server.ts";
import { judge } from "./corpus_cases.ts";

/** The cases that may fail, each with its reason. One that passes everywhere must be taken off the list. */
const KNOWN_SHORTFALLS: Record<string, string> = {
  "raw-byte-in-encoded-word.eml": "neither postal-mime nor libmime reads a raw byte inside an encoded word",
};

interface Label {
  file: string;
  keep: string[];
  drop: string[];
  exact?: string[];
  attachment?: string;
  needs?: "image";
}

/** What `read_message` gave, over all pages. */
interface Read {
  body: string;
  /** Every text in the results, the body included. */
  all: string;
  attachments: { id: string; filename: string }[];
  hasImage: boolean;
}

type Client = Awaited<ReturnType<typeof start>>["client"];

const textsIn = (value: any): string[] =>
  typeof value === "object" ? Object.values(value ?? {}).flatMap(textsIn) : [String(value)];

async function read(client: Client, id: string, attachmentId?: string): Promise<Read> {
  const whole: Read = { body: "", all: "", attachments: [], hasImage: false };
  for (let offset = 0; offset !== undefined;) {
    const result: any = await client.callTool({ name: "read_message", arguments: { id, attachmentId, offset } });
    const data = JSON.parse(result.content.find(({ type }: any) => type === "text").text);
    if (result.isError) throw new Error(data.error.message);
    whole.body += unfenced(data.message.body);
    whole.all += `${textsIn(data).join("\n")}\n`;
    whole.attachments.push(...data.message.attachments ?? []);
    whole.hasImage ||= result.content.some(({ type }: any) => type === "image");
    offset = data.nextOffset;
  }
  return whole;
}

/** The text that a mail's label is about. A file inside another may be listed only once that has been read. */
async function textFor(client: Client, id: string, { attachment }: Label): Promise<string> {
  const mail = await read(client, id);
  if (!attachment) return mail.all;
  const listed = new Map(mail.attachments.map((file) => [file.id, file.filename]));
  for (const [fileId, filename] of listed) {
    if (filename === attachment) return (await read(client, id, fileId)).body;
    const inner = await read(client, id, fileId).then(({ attachments }) => attachments, () => []);
    for (const file of inner) listed.set(file.id, file.filename);
  }
  throw new Error(`"${attachment}" is not listed, only ${JSON.stringify([...listed.values()])}`);
}

function faultsOf(lost: string[], leaked: string[]): string[] {
  return [...lost.map((phrase) => `lost "${phrase}"`), ...leaked.map((phrase) => `has "${phrase}"`)];
}

function exactFaults(text: string, { keep, drop }: Pick<Label, "keep" | "drop">): string[] {
  return faultsOf(keep.filter((phrase) => !text.includes(phrase)), drop.filter((phrase) => text.includes(phrase)));
}

function documentFaults({ body, all, hasImage }: Read, label: Label): string[] {
  const { leaked } = judge(all, label);
  // No words are read from the picture, so only its presence is judged.
  if (label.needs === "image") return [...hasImage ? [] : ["no picture"], ...faultsOf([], leaked)];
  return [...faultsOf(judge(body, label).lost, leaked), ...exactFaults(body, { keep: label.exact ?? [], drop: [] })];
}

const [passed, failed] = [new Set<string>(), new Set<string>()];

async function score(title: string, folder: string, faultsIn: (path: string, label: Label) => Promise<string[]>) {
  const lines = (await Deno.readTextFile(join(folder, "labels.jsonl"))).trim().split("\n");
  const wrong: string[] = [];
  for (const label of lines.map((line): Label => JSON.parse(line))) {
    const faults = await faultsIn(join(folder, label.file), label).catch((error) => [error.message]);
    const known = KNOWN_SHORTFALLS[label.file];
    (faults.length > 0 ? failed : passed).add(label.file);
    if (faults.length > 0) wrong.push(`  ${label.file}: ${faults.join("; ")}${known ? ` (known: ${known})` : ""}`);
  }
  console.log([`${title}: ${lines.length - wrong.length} of ${lines.length} right`, ...wrong].join("\n"));
}

async function scoreWithoutServer(folder: string) {
  const { client, receive, handler } = await start();
  await score("misread/documents", join(folder, "documents"), async (path, label) => {
    const file = { filename: label.file, contentType: "application/octet-stream", bytes: await Deno.readFile(path) };
    const { id, files } = receive({ files: [file] });
    return documentFaults(await read(client, id, files[0]!.id), label);
  });
  await score("misread/mail, as inspect reads it", join(folder, "mail"), async (path, label) => {
    // `inspect` only names a mail's files, so those are read from the sandbox, which shares its parser.
    const text = label.attachment
      ? await textFor(client, receive(await parseEml(await Deno.readFile(path))).id, label)
      : (await reportOn(path)).join("\n");
    return exactFaults(text, label);
  });
  await handler.close();
}

async function scoreOnDovecot(folder: string) {
  await using server = await startMailServer({ kind: "dovecot" });
  const token = crypto.randomUUID();
  const { client, call, handler } = await start({ key: token, env: { ...server.env, POSTERN_HTTP_TOKEN: token } });
  await score("misread/mail, over Dovecot", join(folder, "mail"), async (path, label) => {
    await server.deliver(await Deno.readFile(path));
    const { messages: [{ id }] } = await call("read_mailbox", { limit: 1 });
    return exactFaults(await textFor(client, id, label), label);
  });
  await handler.close();
}

const [folder] = Deno.args;
if (!folder) {
  console.error("Give the folder that holds mail/ and documents/.");
  Deno.exit(2);
}
await scoreWithoutServer(folder);
const hasDovecot = ["/usr/sbin/dovecot", "/usr/lib/dovecot/imap", "/usr/lib/dovecot/submission"].every((path) =>
  existsSync(path)
);
if (hasDovecot) await scoreOnDovecot(folder);
else console.log("SKIPPED: misread/mail over Dovecot, which is not installed.");

const unexpected = [...failed].filter((file) => !KNOWN_SHORTFALLS[file]);
// Without Dovecot, a mail that has passed may still be one that fails there.
const outdated = Object.keys(KNOWN_SHORTFALLS).filter((file) => !failed.has(file) && (hasDovecot || !passed.has(file)));
if (unexpected.length > 0) console.log(`FAILED: ${unexpected.join(", ")}`);
if (outdated.length > 0) console.log(`FAILED: listed as known shortfalls, but not wrong: ${outdated.join(", ")}`);
Deno.exit(unexpected.length + outdated.length > 0 ? 1 : 0);
