import assert from "node:assert/strict";
import PostalMime from "postal-mime";
import { MAIL } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { startMailServer } from "../support/mail_server.ts";
import { connectStdio, MAIN, runMain, tempFolder } from "../support/processes.ts";

const BYTES = Uint8Array.from({ length: 512 }, (_, n) => n % 256);

Deno.test("files come from inside the folder alone, under the printed grants", async () => {
  await using server = await startMailServer();
  await using root = await tempFolder();
  const folder = `${root.path}/out`;
  await Deno.mkdir(`${folder}/March`, { recursive: true });
  await Deno.mkdir(`${folder}side`);
  await Deno.writeFile(`${folder}/March/report.pdf`, BYTES);
  await Deno.writeTextFile(`${folder}/March/postern.db`, "another process's state");
  await Deno.writeTextFile(`${folder}side/secret.txt`, "secret");
  await Deno.symlink(`${folder}side/secret.txt`, `${folder}/link.txt`);
  await Deno.symlink(`${folder}side`, `${folder}/door`);
  await Deno.symlink(`${folder}/March/report.pdf`, `${folder}/latest.pdf`);
  await Deno.writeFile(`${folder}/huge.bin`, new Uint8Array());
  await Deno.truncate(`${folder}/huge.bin`, 26_000_000);

  const env = { ...server.env, POSTERN_ATTACH_DIR: folder, POSTERN_CONFIRM: "never" };
  const grants = (await runMain(["grants"], env)).stdout.trim().split("\n");
  await using t = await connectStdio("2.x", { args: ["run", "-q", "--no-prompt", ...grants, MAIN], env });
  const attaching = (file: string) => ({ to: MAIL.to, subject: file, text: "Here.", attachments: [{ file }] });
  for (
    const file of [
      "../outside/secret.txt",
      `${folder}side/secret.txt`,
      "link.txt",
      "door/secret.txt",
      "March",
      "March/postern.db",
      "gone.pdf",
      "http://127.0.0.1:9/a",
    ]
  ) {
    assert.match((await t.fail("email_send", attaching(file), "validation_error")).message, /not a file inside/);
  }
  assert.match((await t.fail("email_send", attaching("huge.bin"), "validation_error")).message, /25 MB/);
  for (const file of ["March/report.pdf", `${folder}/latest.pdf`]) await t.call("email_send", attaching(file));

  const sent = await Promise.all(server.outbox().map(({ raw }) => PostalMime.parse(raw)));
  assert.deepEqual(
    sent.map((
      { attachments: [file] },
    ) => [file!.filename, file!.mimeType, new Uint8Array(file!.content as ArrayBuffer)]),
    [["report.pdf", "application/pdf", BYTES], ["latest.pdf", "application/pdf", BYTES]],
  );
});

Deno.test("over HTTP no file comes from disk, whatever the setting", async () => {
  const t = await start({ env: { POSTERN_ATTACH_DIR: import.meta.dirname! } });
  await t.fail("email_send", { ...MAIL, attachments: [{ file: "attach_dir_test.ts" }] }, "blocked_by_policy");
});
