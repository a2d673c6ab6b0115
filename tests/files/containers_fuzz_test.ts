// Damages containers at random. Each must be answered with a listing or a reason, and what is listed must unpack.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { localReader } from "../../src/files/mod.ts";
import { mailOf, msgFile, msgOf, packedRtf, tnefOf, u32, zipOf } from "./make_containers.ts";

const SEED = 20_261_231;
/** Raise this for a longer search. */
const RUNS = Number(Deno.env.get("FUZZ_RUNS") ?? 100);
const odd = fc.oneof(fc.constantFrom(0, 1, 2, 3, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1), fc.nat(2 ** 16));
const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(1, 4), odd), { minLength: 1, maxLength: 6 });

const WRAPPED = "{\\rtf1\\ansi\\fromhtml1{\\fonttbl{\\f0\\fcharset128 A;}}{\\*\\htmltag <p>}\\f0\\'82\\'a0\\u8364?}";
const RICH = "{\\rtf1{\\colortbl;\\red1\\green2\\blue3;}\\cf1\\fs20\\highlight0 Seen}";
const tags = { 0x37001f: "Hi", 0x390040: 1n, 0x3ffd0003: 932, 0x1000001e: "Seen" };
const inner = { ...tags, 0x10090102: packedRtf(RICH) };
const outer = { ...tags, 0x10090102: packedRtf(WRAPPED) };
const SAMPLES = {
  "zip archive": zipOf({ "a/b.txt": "one ".repeat(20), "c.zip": zipOf({ d: "two" }, 0) }),
  "attached mail": mailOf("Seen", { "a.txt": "one", "b.zip": zipOf({ c: "two" }) }),
  "winmail.dat": tnefOf(outer, [
    { short: "A.TXT", content: "one", tags: { 0x3707001f: "a.txt", 0x37140003: 4 } },
    { tags: { 0x3701000d: Buffer.concat([Buffer.alloc(16), tnefOf(inner)]) } },
  ]),
  ".msg file": msgOf({
    tags: outer,
    to: [{ 0xc150003: 1 }],
    files: [msgFile("a", "one"), { tags: {}, mail: { tags: inner } }],
  }),
  "rich text": tnefOf(inner),
};

for (const [name, sample] of Object.entries(SAMPLES)) {
  Deno.test(`a damaged ${name} is listed or refused`, async () => {
    // Most of a compound file is padding, where damage shows nothing.
    const places = [...sample.keys()].filter((at) => sample[at] !== 0 && at < sample.length - 4);
    let readable = 0;
    const property = fc.asyncProperty(edits, async (changes) => {
      const file = { filename: "", contentType: "", bytes: Buffer.from(sample) };
      for (const [place, width, value] of changes) {
        const at = places[place % places.length]!;
        file.bytes.set(u32(value).subarray(0, width), at - at % width);
      }
      const { body, notes, unreadable, inner = [] } = await localReader.file(file, {});
      assert.ok(unreadable || body);
      const said = `${body} ${notes} ${unreadable} ${JSON.stringify(inner)}`;
      assert.doesNotMatch(said, /seconds to read|took too long|could not be run|file is not shown/);
      for (const [index, { size, refusal }] of inner.entries()) {
        if (!refusal) assert.equal((await localReader.unpack(file, [index + 1]))?.byteLength, size);
      }
      if (!unreadable) readable++;
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS });
    assert.ok(readable > RUNS / 10, "Some damage should get past the first check.");
  });
}
