// `deno task test` runs the quick tests in eight shares, four at a time. Deno loads and compiles all code anew for each file that it is
// given, which for 150 files takes longer than their tests do.
import { globSync } from "node:fs";

const SHARES = 8;

/** Defines the tests of every eighth file, from the one with this index on. */
export async function importShare(share: number) {
  const files = globSync("**/*_test.ts", { cwd: `${import.meta.dirname}/..` }).sort();
  const quick = files.filter((file) => !file.endsWith("_slow_test.ts"));
  for (const file of quick.filter((_, index) => index % SHARES === share)) await import(`../${file}`);
}
