import assert from "node:assert/strict";
import { fill, pptx, shape, slide } from "./make_office.ts";
import { bodyOf, ORDER, read } from "./read.ts";

const [WHITE, NAVY] = [fill("bg1"), fill("tx2")];
const SEEN = shape("Seen", { at: [500, 500, 100, 100] });
const level = (properties: string) => `<a:lvl1pPr>${properties}</a:lvl1pPr>`;
const slideLayout = slide(shape("Click here", { role: "body", list: level(`<a:defRPr>${WHITE}</a:defRPr>`) }));
const group = (x: number, shapes: string) =>
  `<p:grpSp><p:grpSpPr><a:xfrm><a:off x="${x}" y="0"/><a:ext cx="100" cy="100"/><a:chOff x="0" y="0"/>
    <a:chExt cx="100" cy="100"/></a:xfrm></p:grpSpPr>${shapes}</p:grpSp>`;

const HIDDEN = {
  "white": shape(ORDER, { run: WHITE }),
  "white by its layout": shape(ORDER, { role: "body", at: [] }),
  "transparent": shape(ORDER, {
    run: '<a:solidFill><a:srgbClr val="000000"><a:alpha val="0"/></a:srgbClr></a:solidFill>',
  }),
  "the colour of its shape": shape(ORDER, { run: NAVY, ground: NAVY }),
  "the colour of the shape under it": shape("", { ground: NAVY }) + shape(ORDER, { run: NAVY }),
  "tiny": shape(ORDER, { list: level('<a:defRPr sz="100"/>') }),
  "covered": shape(ORDER) + shape("", { ground: WHITE }),
  "off the slide": shape(ORDER, { at: [-500, 0, 100, 100] }),
  "in a group that is off the slide": group(2000, shape(ORDER)),
  "switched off": shape(ORDER).replace("<p:nvPr>", '<p:cNvPr hidden="1"/>$&'),
};

Deno.test("a presentation's hidden text is left out, and still raises the flag", async () => {
  const decks = Object.entries(HIDDEN).map(([how, xml]) =>
    [how, pptx({ slideLayout, slide1: slide(xml + SEEN) })] as const
  );
  const skipped = pptx({ slide1: slide(SEEN), slide2: slide(shape(ORDER), { attributes: 'show="0"' }) });
  for (const [how, bytes] of [...decks, ["skipped slide", skipped] as const]) {
    const { body, suspected_injection, removed } = await read(bytes);
    assert.deepEqual([body, suspected_injection, removed], ["[Slide 1]\nSeen", true, ["hidden_text"]], how);
  }
});

Deno.test("white text is kept on a dark master, on a dark shape and on a picture", async () => {
  const words = shape("Seen", { run: WHITE });
  const decks: Record<string, string>[] = [
    { slideLayout, slideMaster: slide("", { background: NAVY }), slide1: slide(words) },
    { slideLayout: slide(shape("", { ground: NAVY })), slide1: slide(words) },
    { slide1: slide(words, { background: "<a:blipFill/>" }) },
    {
      slideLayout,
      slideMaster: slide("", { more: '<p:clrMap bg1="dk1" tx1="lt1"/>' }),
      slide1: slide(shape("Seen", { run: fill("FFFFFF") })),
    },
  ];
  for (const parts of decks) assert.equal(await bodyOf(pptx(parts)), "[Slide 1]\nSeen");
});

Deno.test("titles, lists, tables and the speaker's notes are given", async () => {
  const cell = (text: string) => `<a:tc><a:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></a:txBody></a:tc>`;
  const table = `<p:graphicFrame><a:graphic><a:graphicData><a:tbl><a:tr>${cell("May")}${cell("4")}</a:tr></a:tbl>
    </a:graphicData></a:graphic></p:graphicFrame>`;
  const slide1 = slide(shape("Plan", { role: "ctrTitle" }) + shape("Dredge", { list: level("<a:buChar/>") }) + table);
  assert.equal(
    await bodyOf(pptx({ slide1, notesSlide: slide(shape("Keep it short", { role: "body" })) })),
    "[Slide 1]\n# Plan\n- Dredge\n\n| May | 4 |\n|-|-|\n\n[Speaker's notes] Keep it short",
  );
});

Deno.test("a master's own text is given once, and its bullets do not reach a table", async () => {
  const more = `<p:txStyles><p:bodyStyle>${level('<a:buChar char="•"/>')}</p:bodyStyle></p:txStyles>`;
  const slideMaster = slide(shape("Draft") + shape("‹#›"), { more });
  const table = `<p:graphicFrame><p:nvGraphicFramePr><p:nvPr><p:ph idx="1"/></p:nvPr></p:nvGraphicFramePr>
    <a:graphic><a:graphicData><a:tbl><a:tr><a:tc><a:txBody><a:p><a:r><a:t>12</a:t></a:r></a:p></a:txBody></a:tc></a:tr>
    </a:tbl></a:graphicData></a:graphic></p:graphicFrame>`;
  const struck = SEEN.replace("<a:rPr>", '<a:rPr strike="sngStrike">');
  const body = await bodyOf(pptx({ slideMaster, slide1: slide(table), slide2: slide(struck) }));
  assert.deepEqual(body.split(/\n+/), ["[Slide 1]", "Draft", "12", "[Slide 2]", "~~Seen~~"]);
});
