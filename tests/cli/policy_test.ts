import assert from "node:assert/strict";
import { readConfig } from "../../mod.ts";
import { SETTINGS } from "../../src/config/settings.ts";
import { describePolicy } from "../../src/outbound/policy.ts";
import { execute, ROOT, runMain, tempFolder } from "../support/processes.ts";

const MISSPELT = { POSTERN_ALLOWED_RECIPIENT: "example.com", POSTERN_READONLY: "true" };

Deno.test("a misspelt safety setting is a warning at start, and fails doctor and setup", async () => {
  const [served, doctor, setup] = await Promise.all(
    [[], ["doctor"], ["setup", "cursor"]].map((command) => runMain([...command, "--sandbox"], MISSPELT)),
  );
  assert.match(served!.stderr, /"warn".*POSTERN_ALLOWED_RECIPIENT is not.*POSTERN_ALLOWED_RECIPIENTS\?/);
  assert.match(served!.stderr, /"info".*Postern sends mail to anyone/);
  assert.match(doctor!.stdout, /FAIL.*POSTERN_READONLY.*\n.*policy +Postern sends mail to anyone/);
  assert.deepEqual([served!.code, doctor!.code, setup!.code, setup!.stdout], [0, 1, 1, ""]);
});

Deno.test("the policy is one sentence", () => {
  const cases: [Record<string, string>, string][] = [
    [{ POSTERN_READ_ONLY: "1", POSTERN_DRAFTS_ONLY: "1" }, "Postern only reads: it sends and changes nothing."],
    [{ POSTERN_DRAFTS_ONLY: "1" }, "Postern sends nothing, and saves drafts to anyone."],
    [
      { POSTERN_CONFIRM: "Strangers", POSTERN_MAX_SENDS_PER_HOUR: "5" },
      "Postern sends mail to anyone, 5 an hour at most, asking the person before mail to a stranger, passing mail on, remote content, or a risky reply or forward.",
    ],
    [
      { POSTERN_ALLOWED_RECIPIENTS: "example.com", POSTERN_TOOLSETS: "send" },
      "Postern sends mail only to example.com, with no hourly limit, without asking the person.",
    ],
  ];
  for (const [env, sentence] of cases) assert.equal(describePolicy(readConfig(env)), sentence);
});

Deno.test("a grant that leaves a setting out stops the start, so drafts-only is never ignored", async () => {
  const others = SETTINGS.map(({ name }) => name).filter((name) => name !== "POSTERN_DRAFTS_ONLY");
  const { code, stderr } = await runMain(["--sandbox"], { POSTERN_DRAFTS_ONLY: "true" }, [`--allow-env=${others}`]);
  assert.match(`${code} ${stderr}`, /^1 Postern is not permitted to read POSTERN_DRAFTS_ONLY/);
});

Deno.test("tasks take paths from where they were typed, and doctor works out its own grants", async () => {
  await using folder = await tempFolder();
  await Deno.writeTextFile(`${folder.path}/x.eml`, "Subject: Mine\n\nHello");
  const task = (...args: string[]) =>
    execute(Deno.execPath(), ["task", "--config", `${ROOT}deno.json`, ...args], { cwd: folder.path });
  const [inspected, doctor] = await Promise.all([task("inspect", "x.eml"), task("doctor", "--sandbox", "--mail", ".")]);
  assert.match(inspected.stdout, /Subject: Mine/);
  assert.match(`${doctor.code} ${doctor.stdout}`, /^0 .*ok +grants +as narrow/s);
});
