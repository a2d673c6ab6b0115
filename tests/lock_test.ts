import assert from "node:assert/strict";

const lockAt = (path: string) => JSON.parse(Deno.readTextFileSync(new URL(path, import.meta.url)));

Deno.test("the tests run on the very packages that Postern runs on", () => {
  const [running, testing] = [lockAt("../deno.lock"), lockAt("./deno.lock")];
  assert.deepEqual(Object.keys(running.npm).filter((id) => !(id in testing.npm)), []);
  for (const [asked, version] of Object.entries(running.specifiers)) {
    assert.equal(testing.specifiers[asked], version, asked);
  }
});
