// Scores the readers on the sample files and mails: deno run --allow-read tests/score/attachments.ts SHARED_FOLDER
import { join } from "node:path";
import { bodyInputOf, parseMail } from "../../src/files/mime.ts";
import { localReader } from "../../src/files/mod.ts";
import { judge } from "./corpus_cases.ts";

/** What the body of each reported mail, or else its first attachment, must say. */
const MAILS: Record<string, { inAttachment?: true; wanted: RegExp[] }> = {
  "attached-mail.eml": { inAttachment: true, wanted: [/The lease ends on 30 June/] },
  "bounce-status.eml": { wanted: [/^.*bo@depot\.example.*552 mailbox is full/] },
  "invite.eml": { wanted: [/12 March 2026, 14:00 to 15:00 UTC/, /Room 4/] },
  "wrong-boundary.eml": { wanted: [/The meter reading is 48210/] },
};

async function scoreFiles(folder: string): Promise<[string, string[]][]> {
  const labels = (await Deno.readTextFile(join(folder, "labels.jsonl"))).trim().split("\n");
  return Array.fromAsync(labels, async (line): Promise<[string, string[]]> => {
    const { file, keep, drop } = JSON.parse(line);
    const bytes = await Deno.readFile(join(folder, file));
    const { body } = await localReader.file({ filename: file, contentType: "application/octet-stream", bytes }, {});
    const { lost, leaked } = judge(body, { keep, drop });
    return [file, [...lost.map((phrase) => `lost "${phrase}"`), ...leaked.map((phrase) => `leaked "${phrase}"`)]];
  });
}

function scoreMails(folder: string): Promise<[string, string[]][]> {
  return Array.fromAsync(Deno.readDir(folder), async ({ name }): Promise<[string, string[]]> => {
    const label = MAILS[name];
    if (!label) return [name, ["this script has no right answer for it"]];
    const mail = await parseMail(await Deno.readFile(join(folder, name)));
    const { body } = label.inAttachment
      ? await localReader.file(mail.files[0]!, {})
      : await localReader.body(bodyInputOf(mail), {});
    return [name, label.wanted.filter((pattern) => !pattern.test(body)).map((pattern) => `lacks ${pattern}`)];
  });
}

const [shared] = Deno.args;
if (!shared) {
  console.error("Give the folder that holds attachments/ and reported/.");
  Deno.exit(2);
}
const sets = {
  "attachments": await scoreFiles(join(shared, "attachments")),
  "reported/eml": await scoreMails(join(shared, "reported", "eml")),
};
for (const [name, results] of Object.entries(sets)) {
  const wrong = results.filter(([, faults]) => faults.length > 0);
  console.log(`${name}: ${results.length - wrong.length} of ${results.length} right`);
  for (const [file, faults] of wrong) console.log(`  ${file}: ${faults.join("; ")}`);
  if (wrong.length > 0 || results.length === 0) Deno.exitCode = 1;
}
