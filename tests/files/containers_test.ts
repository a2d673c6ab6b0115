import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { MAX_DECODED_BYTES, MAX_INNER_DEPTH, MAX_INNER_FILES } from "../../src/files/limits.ts";
import { type InnerFile, localReader } from "../../src/files/mod.ts";
import {
  mailOf,
  msgFile,
  msgOf,
  nestOf,
  overlapping,
  packedRtf,
  type Tags,
  tnefOf,
  u32,
  zipOf,
} from "./make_containers.ts";
import { docx, p, r } from "./make_office.ts";
import { bodyOf, ORDER, read } from "./read.ts";

const MB = 1024 * 1024;
const names = (files: InnerFile[] = []): string[] =>
  files.flatMap(({ filename, inner }) => [filename, ...names(inner).map((name) => `${filename} > ${name}`)]);
const refusals = async (bytes: Uint8Array) => (await read(bytes)).inner!.map(({ refusal }) => refusal);
const take = async (bytes: Uint8Array, ...place: number[]) =>
  Buffer.from((await localReader.unpack({ filename: "", contentType: "", bytes }, place))!);
/** Changes the first entry in an archive's directory. */
function patched(zip: Buffer, field: number, bytes: Iterable<number>) {
  zip.set([...bytes], zip.indexOf("PK\x01\x02") + field);
  return zip;
}

Deno.test("an archive lists its files without folders and litter, and a document in it stays one file", async () => {
  const letter = docx(p(r("Seen")));
  const zip = zipOf({ "März/": "", "März/a.csv": "1,2", "__MACOSX/._a.csv": "x", "../b.docx": letter, none: "" }, 0);
  const { body, inner } = await read(zip);
  assert.deepEqual(names(inner), ["a.csv", "b.docx", "none"]);
  assert.equal(inner![0]!.contentType, "text/csv");
  assert.match(body, /\n1\. März\/a\.csv \(3 bytes\)\n2\. \.\.\/b\.docx/);
  assert.equal(await bodyOf(await take(zip, 2)), "Seen");
  assert.equal(await bodyOf(zipOf({})), "[This archive holds no files.]");
});

Deno.test("a name in an archive is UTF-8 if it can be, and else in the DOS code page", async () => {
  assert.deepEqual(names((await read(patched(zipOf({ "März": "a" }), 8, [0, 0]))).inner), ["März"]);
  assert.deepEqual(names((await read(patched(zipOf({ "Marz": "a" }), 47, [0x84]))).inner), ["März"]);
});

Deno.test("an entry that cannot be had whole says why, and costs no other", async () => {
  const cases = [[8, [1], /password/], [10, [14], /packed in a way/], [16, u32(1), /damaged/], [
    42,
    u32(9),
    /damaged/,
  ]] as const;
  for (const [field, bytes, why] of cases) {
    const [first, second] = await refusals(patched(zipOf({ a: "one", b: "two" }), field, bytes));
    assert.match(first!, why);
    assert.equal(second, undefined);
  }
});

Deno.test("a zip bomb is refused by what it declares, and cannot hold more than that", async () => {
  const zeros = new Uint8Array(4 * MB);
  assert.match((await refusals(patched(zipOf({ a: zeros }), 24, u32(2 ** 31))))[0]!, /takes more than 50 MB/);
  assert.match((await refusals(patched(zipOf({ a: zeros }), 24, u32(1000))))[0]!, /damaged/);
  const { inner, notes } = await read(overlapping(zeros, 60_000));
  assert.equal(inner!.length, MAX_INNER_FILES);
  assert.equal(inner!.filter(({ refusal }) => !refusal).length, 25);
  assert.match(inner!.at(-1)!.refusal!, /come to more than 100 MB/);
  assert.match(notes.join(), /Only 200 of the files/);
});

Deno.test("a deep nest is opened only to the limit, and its files share one count", async () => {
  assert.equal(String(await take(nestOf(MAX_INNER_DEPTH), 1, 1, 1, 1)), "Core");
  assert.deepEqual((await read(nestOf(MAX_INNER_DEPTH))).notes, []);
  const deep = await read(nestOf(200));
  assert.equal(names(deep.inner).length, MAX_INNER_DEPTH);
  assert.match(deep.notes.join(), /more than 4 deep/);
  const wide = await read(overlapping(overlapping(overlapping(Buffer.from("a"), 100), 100), 100));
  assert.deepEqual([names(wide.inner).length, wide.inner!.length], [MAX_INNER_FILES, 100]);
});

Deno.test("containers of each kind open inside each other, and every name counts for the flag", async () => {
  const around = (name: string) =>
    mailOf("See", {
      x: zipOf({ y: msgOf({ tags: {}, files: [msgFile("z", tnefOf({}, [{ short: name, content: "Core" }]))] }) }),
    });
  const shown = await read(around("a.txt"));
  assert.deepEqual([names(shown.inner).at(-1), shown.suspected_injection], ["x > y > z > a.txt", false]);
  assert.equal(String(await take(around("a.txt"), 1, 1, 1, 1)), "Core");
  assert.ok((await read(around(ORDER))).suspected_injection);
});

Deno.test("the file at which a large mail is cut is not given in part", async () => {
  const [whole, cut] = await refusals(mailOf("See", { a: "one", b: new Uint8Array(MAX_DECODED_BYTES) }));
  assert.deepEqual([whole, cut], [undefined, "its mail is larger than 12 MB"]);
});

Deno.test("winmail.dat gives long names and attached mails, and no damaged file", async () => {
  const attached = Buffer.concat([
    Buffer.alloc(16),
    tnefOf({ 0x1000001f: "Inner" }, [{ short: "b.txt", content: "two" }]),
  ]);
  const file = tnefOf({}, [
    { short: "PREISL~1.CSV", content: "hinge,3.85", tags: { 0x3707001f: "Preisliste März.csv" } },
    { tags: { 0x3001001e: "Offer", 0x3701000d: attached } },
  ]);
  assert.deepEqual(names((await read(file)).inner), ["Preisliste März.csv", "Offer.dat", "Offer.dat > b.txt"]);
  assert.equal(String(await take(file, 1)), "hinge,3.85");
  assert.match(await bodyOf(await take(file, 2)), /\nInner$/);
  file.write("9", file.indexOf("3.85"));
  assert.deepEqual((await refusals(file)).map(Boolean), [true, false]);
  assert.match((await read(file.subarray(0, -9))).notes.join(), /damaged/);
});

Deno.test("a .msg file is shown as a mail, and a mail in it becomes a file of its own", async () => {
  const large = Buffer.alloc(9000, "0123456");
  const mail = { tags: { 0x3ffd0003: 1251, 0x37001e: "\xd1\xf7\xb8\xf2" }, files: [msgFile("b.txt", large)] };
  const file = msgOf({
    tags: {
      0x37001f: "Lease",
      0x390040: 134_170_848_000_000_000n,
      0xc1a001f: "Bo",
      0xc1f001f: "/O=FIRM/CN=BO",
      0x5d01001f: "bo@example.com",
      0x1000001f: "Seen",
    },
    to: [1, 2, 3].map((type) => ({ 0xc150003: type, 0x39fe001f: `p${type}@example.com` })),
    files: [msgFile("a.csv", "1,2"), { tags: { 0x3001001f: "Bill" }, mail }],
  });
  assert.equal(
    await bodyOf(file),
    "From: Bo <bo@example.com>\nTo: p1@example.com\nCc: p2@example.com\nDate: 2026-03-04T08:00:00.000Z\n" +
      "Subject: Lease\nAttachments: a.csv, Bill.msg\n\nSeen",
  );
  assert.match(await bodyOf(await take(file, 2)), /^Subject: Счёт\n/);
  assert.deepEqual(await take(file, 2, 1), large);
});

Deno.test("a .msg file with a ring or a false length is damaged, at once", async () => {
  const damages: ((file: Buffer, directory: number, table: number) => void)[] = [
    (file, directory, table) => file.writeInt32LE(directory / 512 - 1, table + 4 * (directory / 512 - 1)),
    (file, directory) => file.writeInt32LE(1, directory + 128 + 72),
    (file, directory) => file.writeInt32LE(2 ** 30, directory + 128 + 120),
    (file, _, table) => {
      file.set(u32(2 ** 30), 44);
      file.set(u32(table / 512 - 1, 2 ** 30), 68);
      file.set(u32(table / 512 - 1), table + 508);
    },
  ];
  for (const damage of damages) {
    const file = msgOf({ tags: { 0x1000001f: "Seen" } });
    damage(file, 512 * (file.readInt32LE(48) + 1), 512 * (file.readInt32LE(76) + 1));
    assert.match(await bodyOf(file), /because it is damaged/);
  }
});

for (const [format, make] of Object.entries({ "winmail.dat": tnefOf, ".msg": (tags: Tags) => msgOf({ tags }) })) {
  const copy = { 0x1000001f: `Seen ${ORDER}` };
  const withRtf = (rtf: string, more: Tags = copy) =>
    read(make({ ...more, 0x10090102: packedRtf(`{\\rtf1\\ansi\\ansicpg1252${rtf}}`) }));

  Deno.test(`the HTML of ${format}, bare or wrapped in RTF, is read as a mail's is`, async () => {
    const bare = await read(
      make({ ...copy, 0x3fde0003: 65001, 0x10130102: Buffer.from(`<p>5 €</p><p hidden>${ORDER}</p>`) }),
    );
    const wrapped = await withRtf(
      `\\fromhtml1{\\*\\htmltag <p>}5 \\'80{\\*\\htmltag </p><p hidden>}${ORDER}{\\*\\htmltag </p>}`,
    );
    for (const { body, suspected_injection } of [bare, wrapped]) {
      assert.deepEqual([body.trim(), suspected_injection], ["5 €", true]);
    }
  });

  Deno.test(`the plain copy of rich text in ${format} is shown only if nothing can be hidden`, async () => {
    const colours = "{\\colortbl;\\red255\\green255\\blue255;\\red0\\green0\\blue128;}";
    assert.equal(
      (await withRtf(`${colours}\\viewkind4\\cf2\\fs20 C:\\\\v Seen`, { 0x1000001f: "Seen" })).body.trim(),
      "Seen",
    );
    for (const means of ["\\v", "\\v1", "\\fs2", "\\cf1", "\\cf2\\highlight2", "\\deleted"]) {
      const { body, suspected_injection } = await withRtf(`${colours} Seen {${means} ${ORDER}}`);
      assert.match(body.trim(), /^\[The text of this mail is not shown[^\]]*\]$/, means);
      assert.ok(suspected_injection);
    }
    assert.match((await withRtf("\\fromtext Seen{\\*\\x\\bin9000000 }")).body, /text of this mail is not shown/);
    const endless = Buffer.concat([u32(2 ** 31 - 9), packedRtf("{\\rtf1}").subarray(4, 17)]);
    assert.match(await bodyOf(make({ ...copy, 0x10090102: endless })), /text of this mail is not shown/);
  });
}
