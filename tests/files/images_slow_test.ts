import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { decode, encode } from "jpeg-js";
import { degrees } from "pdf-lib";
import { PNG } from "pngjs";
import { readFile } from "../../src/files/file.ts";
import { MAX_PICTURE_BYTES } from "../../src/files/limits.ts";
import { ENV_GRANT, execute, ROOT, tempFolder } from "../support/processes.ts";
import { lines, pdf, SCAN, text } from "./make_pdf.ts";
import { ORDER, read } from "./read.ts";

/** Small shapes in rows, as letters are once they have been turned into outlines. */
const OUTLINES = Array.from({ length: 400 }, (_, n) => {
  const [x, y] = [20 + n % 40 * 9, 100 + Math.floor(n / 40) * 12];
  return `${x} ${y} m ${x + 3} ${y + 8} l ${x + 6} ${y} l S\n`;
}).join("");
const [RED, GREEN, BLUE, WHITE] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]];

const draw = (bytes: Uint8Array, pages = [1], ms = 60_000) =>
  readFile({ filename: "", contentType: "", bytes, draw: pages }, {}, ms);
const imageOf = async (bytes: Uint8Array) => decode((await draw(bytes)).images![0]!);

/** The colours of the four quarters, by rows, each part rounded to 0 or 255. */
function quarters({ width, height, data }: ReturnType<typeof decode>) {
  return [[1, 1], [3, 1], [1, 3], [3, 3]].map(([x, y]) => {
    const at = 4 * (Math.floor(y! * height / 4) * width + Math.floor(x! * width / 4));
    return [...data.subarray(at, at + 3)].map((value) => value > 127 ? 255 : 0);
  });
}

function pixels(width: number, height: number, colours = [RED, GREEN, BLUE, WHITE]) {
  const data = Buffer.alloc(4 * width * height, 255);
  for (let n = 0; n < width * height; n++) {
    data.set(colours[(n % width < width / 2 ? 0 : 1) + (n < width * height / 2 ? 0 : 2)]!, 4 * n);
  }
  return { width, height, data };
}

function jpeg(width: number, height: number, orientation = 1) {
  const exif = `ffe1 0022 457869660000 4d4d002a00000008 0001 0112 0003 00000001 000${orientation}0000 00000000`;
  const { data } = encode(pixels(width, height), 80);
  return Buffer.concat([data.subarray(0, 2), Buffer.from(exif.replaceAll(" ", ""), "hex"), data.subarray(2)]);
}

const png = (colorType: 0 | 2 | 4 | 6, colours?: number[][]) =>
  PNG.sync.write(Object.assign(new PNG(), pixels(64, 32, colours)), { colorType });

Deno.test("a page is left to an image where its words are in a scan or in outlines", async () => {
  const footer = text("Page two", 20, 20);
  const prose = lines(Array(12).fill("A line of the letter, one of many"), 20, 380);
  const rules = "1 g 0 0 400 400 re f 0 g 20 300 360 1 re f";
  const { body, imagePages } = await read(
    await pdf([SCAN, OUTLINES, OUTLINES + footer, OUTLINES + prose, footer, rules]),
  );
  assert.deepEqual(imagePages, [1, 2, 3]);
  assert.match(body, /Page two\n\[Image 3: .*Page 6 of 6\]\n\[This page has no text/s);
});

Deno.test("letters that a font does not declare are never passed off as read", async () => {
  const sign = "BT /U 10 Tf 20 20 Td (7) Tj ET";
  const guessed = await read(await pdf([sign]));
  assert.match(guessed.body, /^\[Guessed letters, unverified\]\n7\n\[Image 1: /);
  const few = await read(await pdf([lines(Array(3).fill("A line of the letter, one of many"), 20, 380) + sign]));
  assert.deepEqual([few.body.at(-1), few.imagePages], ["\ufffd", []]);
  for (const { notes } of [guessed, few]) assert.match(notes.join(), /A font does not say/);
});

Deno.test("a page is drawn in colour, turned and cropped as a viewer shows it", async () => {
  const bytes = await pdf(["1 0 0 rg 0 100 200 100 re f 0 0 1 rg 0 200 400 200 re f"], (document) => {
    document.getPage(0).setRotation(degrees(90));
    document.getPage(0).setCropBox(0, 0, 400, 200);
  });
  const image = await imageOf(bytes);
  assert.deepEqual([image.width, image.height, quarters(image)], [400, 800, [WHITE, RED, WHITE, WHITE]]);
});

Deno.test("a page's image has nothing that a person would not see, and hidden text still raises the flag", async () => {
  const drawn = async (operators: string) => Buffer.from((await draw(await pdf([SCAN + operators]))).images![0]!);
  const plain = await drawn("");
  const tiny = text(ORDER, 20, 50, "", 2.5);
  for (const unseen of [tiny, text(ORDER, 20, 50, "0.95 g"), `0.95 G ${OUTLINES}`]) {
    assert.ok(plain.equals(await drawn(unseen)), unseen.slice(0, 40));
  }
  for (const seen of [text("Paid", 20, 50), `0.7 G ${OUTLINES}`]) assert.ok(!plain.equals(await drawn(seen)));
  const { suspected_injection, imagePages } = await read(await pdf([SCAN + tiny]));
  assert.deepEqual([suspected_injection, imagePages], [true, [1]]);
});

Deno.test("past the time limit, the images that were drawn are given, or else the reason", async () => {
  const bytes = await pdf(["0 0 9 9 re f", "0 0 m 400 400 l 0 400 l 400 0 l B\n".repeat(100_000)], (document) => {
    document.getPage(0).setCropBox(0, 0, 20, 20);
  });
  assert.equal((await draw(bytes, [1, 2], 1000)).images!.length, 1);
  assert.match((await draw(bytes, [2, 1], 100)).notes.join(), /Image 2 is not shown, because it takes more than/);
});

Deno.test("a large photo is made smaller", async () => {
  const bytes = Buffer.concat([jpeg(2800, 64), Buffer.alloc(MAX_PICTURE_BYTES)]);
  const { body, imagePages } = await read(bytes);
  assert.deepEqual([body, imagePages], ["[Image 1: a JPEG picture, made smaller.]", [1]]);
  const { width, height } = await imageOf(bytes);
  assert.deepEqual([width, height], [1400, 32]);
});

Deno.test("a photo comes the right way up, however the camera was held", async () => {
  const [R, G, B, W] = [RED, GREEN, BLUE, WHITE];
  const upright = [[R, G, B, W], [G, R, W, B], [W, B, G, R], [B, W, R, G], [R, B, G, W], [B, R, W, G], [W, G, B, R], [
    G,
    W,
    R,
    B,
  ]];
  for (const [index, colours] of upright.entries()) {
    const image = await imageOf(jpeg(64, 32, index + 1));
    assert.deepEqual([image.width, quarters(image)], [index < 4 ? 64 : 32, colours], `orientation ${index + 1}`);
  }
});

Deno.test("a PNG keeps its colours, and what is transparent in it stays unseen", async () => {
  const BLACK = [0, 0, 0];
  assert.deepEqual(quarters(await imageOf(png(2))), [RED, GREEN, BLUE, WHITE]);
  assert.deepEqual(quarters(await imageOf(png(6, [RED, GREEN, BLUE, [0, 0, 0, 0]]))), [RED, GREEN, BLUE, WHITE]);
  for (const type of [0, 4] as const) {
    assert.deepEqual(quarters(await imageOf(png(type, [BLACK, WHITE, [0, 0, 0, 0], BLACK]))), [
      BLACK,
      WHITE,
      WHITE,
      BLACK,
    ]);
  }
});

Deno.test("a damaged photo says so", async () => {
  for (const bytes of [jpeg(64, 32).subarray(0, 100), png(2).subarray(0, 20), png(2).subarray(0, 33)]) {
    const { images, notes } = await draw(bytes);
    assert.deepEqual(images, []);
    assert.match(notes.join(), /not shown, because it is .*damaged/);
  }
});

Deno.test("a photo with random damage in its headers is drawn, or refused with a reason", async () => {
  const photos = fc.constantFrom<[Uint8Array, number]>([jpeg(16, 16, 6), 220], [png(6), 45]);
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(photos, edits, async ([photo, headers], changes) => {
    const bytes = new Uint8Array(photo);
    for (const [place, value] of changes) bytes[8 + place % headers] = value;
    const { images, notes } = await draw(bytes, [1], 5000);
    assert.ok(images!.length === 1 || /damaged|rare kind|memory/.test(notes.join()), notes.join());
  });
  await fc.assert(property, { seed: 20_261_231, numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 20) });
});

Deno.test("images are drawn under the env grant alone, and nothing is written", async () => {
  await using folder = await tempFolder();
  await Deno.writeTextFile(
    `${folder.path}/draw.ts`,
    `import { localReader } from ${JSON.stringify(import.meta.resolve("../../src/files/mod.ts"))};
    const file = { filename: "", contentType: "", bytes: new Uint8Array([${[...jpeg(16, 16)]}]), draw: [1] };
    console.log((await localReader.file(file, {})).images.length === 1);`,
  );
  const args = ["run", "-q", "--no-prompt", ENV_GRANT, "--config", `${ROOT}deno.json`, `${folder.path}/draw.ts`];
  assert.deepEqual(await execute(Deno.execPath(), args), { code: 0, stdout: "true\n", stderr: "" });
});
