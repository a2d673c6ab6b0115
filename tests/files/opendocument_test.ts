import assert from "node:assert/strict";
import { MAX_CELLS, MAX_TEXT_LENGTH } from "../../src/files/limits.ts";
import { zip } from "./make_office.ts";
import {
  box,
  cell,
  chart,
  content,
  frame,
  list,
  master,
  odp,
  ods,
  odt,
  p,
  page,
  row,
  span,
  table,
} from "./make_opendocument.ts";
import { bodyOf, ORDER, read } from "./read.ts";

const OBJECT = '<d:object x:href="./Chart"/>';
const NAVY = 'd:style-name="navy"';
const note = (text: string) =>
  `<t:note><t:note-citation>1</t:note-citation><t:note-body>${p(text)}</t:note-body></t:note>`;

async function assertHidden(files: Record<string, Uint8Array>, shown: string) {
  for (const [how, bytes] of Object.entries(files)) {
    const { body, suspected_injection, removed } = await read(bytes);
    assert.deepEqual([body, suspected_injection, removed], [shown, true, ["hidden_text"]], how);
  }
}

Deno.test("a text's hidden words are left out, and still raise the flag", async () => {
  const seen = (xml: string, masters?: string) => odt(xml + p("Seen"), masters);
  const deletion = (xml: string) =>
    `<t:tracked-changes><t:changed-region t:id="c"><t:deletion>${xml}</t:deletion></t:changed-region></t:tracked-changes>`;
  await assertHidden({
    ...Object.fromEntries(["gone", "white", "heir", "clear"].map((name) => [name, seen(p(span(ORDER, name)))])),
    "a share of a share of the size": seen(p(span(span(ORDER, "half"), "half"))),
    "the colour of its paragraph": seen(p(ORDER, "same")),
    "off the page": seen(p(ORDER, "far")),
    "section": seen(`<t:section t:display="none"><t:section>${p(ORDER)}</t:section></t:section>`),
    "field": seen(p(`<t:hidden-text t:is-hidden="true" t:string-value="${ORDER}"/>`)),
    "paragraph": seen(p(`${ORDER}<t:hidden-paragraph t:is-hidden="true"/>`)),
    "constant condition": seen(p(`${ORDER}<t:hidden-paragraph t:condition="ooow:2>1"/>`)),
    "words apart": seen(p(span(ORDER.replaceAll(" ", "<t:s/>"), "white"))),
    "deleted": seen(deletion(p(ORDER))),
    "deleted in place": seen(
      deletion("") + p(`<t:change-start t:change-id="c"/>${ORDER}<t:change-end t:change-id="c"/>`),
    ),
    "note of hidden text": seen(p(span(note(ORDER), "gone"))),
    "frame off the page": seen(p(box(p(ORDER), "", 90))),
    "under a frame": seen(p(box("", `${NAVY} t:anchor-type="paragraph"`) + ORDER)),
    "merged over": seen(table(row(`<t:covered-table-cell>${p(ORDER)}</t:covered-table-cell>`))),
    "unused header": seen("", master() + master(`<s:header>${p(ORDER)}</s:header>`, "Other")),
  }, "Seen");
});

Deno.test("a text keeps its order, numbers, links, tables, notes and footer", async () => {
  const body = `<t:h t:outline-level="2">Terms</t:h>` +
    p(`Pay ${span("now", "red")},<t:s/>${span("not", "struck")} <t:a x:href="https://example.com/">here</t:a>${
      note("Net")
    }`) +
    list([p("One") + list([p("Inner")])]) + p(span("Pale", "white"), "navy") +
    list([p("Two")], 't:continue-numbering="true"') +
    table(row(cell("4", 't:number-columns-repeated="2"') + cell("5")));
  assert.equal(
    await bodyOf(odt(body, master(`<s:footer>${p("Foot")}</s:footer>`))),
    "## Terms\nPay now, ~~not~~ [here](https://example.com/)[^1]\n1. One\n  1.a Inner\nPale\n2. Two\n\n" +
      "| 4 | 4 | 5 |\n|-|-|-|\n\n[^1]: Net\n[Footer] Foot",
  );
});

Deno.test("a spreadsheet's hidden cells are left out, and still raise the flag", async () => {
  const seen = (xml: string, columns = "", more = "") => ods(table(columns + row(cell("Seen")) + xml) + more);
  const second = (attributes: string) =>
    seen(row(cell("") + cell(ORDER)), `<t:table-column/><t:table-column ${attributes}/>`);
  await assertHidden({
    ...Object.fromEntries(
      ["white", "rule", "pale"].map((name) => [name, seen(row(cell(ORDER, `t:style-name="${name}"`)))]),
    ),
    "sheet": seen("", "", table(row(cell(ORDER)), 't:style-name="off"')),
    "row": seen(row(cell(ORDER), 't:visibility="filter"')),
    "group": seen(`<t:table-row-group t:display="false">${row(cell(ORDER))}</t:table-row-group>`),
    "column": second('t:visibility="collapse"'),
    "hairline column": second('t:style-name="hair"'),
    "white column": second('t:default-cell-style-name="white"'),
    "blank format": seen(row(cell("", `o:string-value="${ORDER}"`))),
    "rule after the rows": seen(
      row(cell(ORDER)) + `<c:conditional-formats><c:conditional-format c:target-range-address="'A b'.A2:'A b'.A9">
      <c:condition c:apply-style-name="white" c:value='contains-text("all")'/></c:conditional-format></c:conditional-formats>`,
    ),
  }, "## One\nSeen");
});

Deno.test("a sheet gives cells as displayed, in their columns, and merged ones wherever they start", async () => {
  const rows =
    row(cell("Berth", 't:number-columns-spanned="2"') + "<t:covered-table-cell/>" + cell("15%", 'o:value="0.15"')) +
    row(
      '<t:table-cell t:number-columns-repeated="2"/>' + cell("Pale", 't:style-name="navy"'),
      't:number-rows-repeated="2"',
    ) +
    row(
      '<t:table-cell t:number-columns-repeated="2"/>' + cell("Tall", 't:number-rows-spanned="2"'),
      't:visibility="collapse"',
    ) +
    row("");
  assert.equal(
    await bodyOf(ods(table(`<t:table-column t:style-name="hair"/>${rows}`))),
    "## One\n| Berth | 15% |\n|-|-|\n|  | Pale |\n|  | Pale |\n|  | Tall |",
  );
});

Deno.test("repeats cost nothing when empty, and end at the limits when filled", async () => {
  const [down, across] = ['t:number-rows-repeated="999999999"', 't:number-columns-repeated="999999999"'];
  const empty = await read(ods(table(row(cell("Seen")) + row(`<t:table-cell ${across}/>`, down)).repeat(500)));
  assert.deepEqual([empty.body.match(/Seen/g)?.length, empty.truncated], [500, false]);
  const filled = table(row(cell("7", across), down));
  const { body, notes } = await read(ods(filled));
  assert.ok(body.startsWith("## One\n| 7 | 7 |") && body.split("7").length <= MAX_CELLS);
  assert.match(notes.join(), /more than 150,000 cells/);
  const nested = [1, 2, 3].reduce((inner) => table(row(`<t:table-cell ${across}>${inner}</t:table-cell>`)), p("7"));
  for (const xml of [filled, nested]) assert.match(await bodyOf(odt(xml)), /more than [\d,]+ (?:cells|characters)/);
});

Deno.test("a slide's hidden text is left out, and still raises the flag", async () => {
  const seen = (xml: string, more = "") =>
    odp(page(xml + box(p("Seen"), "", 15)) + more, `<d:layer d:name="off" d:display="none"/>${master()}`, {
      "Chart/content.xml": chart(ORDER),
    });
  await assertHidden({
    "slide": seen("", page(box(p(ORDER)), 'd:style-name="off"')),
    "white": seen(box(p(span(ORDER, "white")))),
    "covered": seen(box(p(ORDER)) + box("", NAVY)),
    "black on the shape under it": seen(box("", NAVY) + box(p(ORDER, "same"))),
    "off the slide": seen(box(p(ORDER), "", -20)),
    "moved off the slide": seen(box(p(ORDER), 'd:transform="rotate (0.5) translate (50cm 1cm)"')),
    "switched off": seen(`<d:g d:display="none">${box(p(ORDER))}</d:g>`),
    "layer": seen(box(p(ORDER), 'd:layer="off"')),
    "chart off the slide": seen(frame(OBJECT, "", -20)),
  }, "[Slide 1]\nSeen");
});

Deno.test("slides give titles, notes, pale text on dark, and their master's text once", async () => {
  const first = box(p("Plan"), 'p:class="title"') + `<p:notes>${box(p("Be brief"), 'p:class="notes"')}</p:notes>`;
  const masters = master(box(p("Draft"), "", 15) + box(p("Click here"), 'p:class="outline"'));
  assert.equal(
    await bodyOf(odp(page(first) + page(box(p(span("Pale", "white"))), NAVY), masters)),
    "[Slide 1]\nDraft\n# Plan\n[Speaker's notes] Be brief\n\n[Slide 2]\nPale",
  );
});

Deno.test("a chart gives its figures, and its series' name only where a legend draws it", async () => {
  const withChart = (xml: string) => read(odt(p(frame(OBJECT)), master(), { "Chart/content.xml": xml }));
  assert.equal((await withChart(chart("Cod", "<c:legend/>"))).body, "[Chart] Catch\n|  | Cod |\n|-|-|\n| May | 4 |");
  const { body, suspected_injection } = await withChart(chart(ORDER));
  assert.deepEqual([body, suspected_injection], ["[Chart] Catch\n| May | 4 |\n|-|-|", true]);
});

Deno.test("a file zipped by hand is told by its name, and one with a password says so", async () => {
  assert.equal((await read(zip({ "content.xml": content("text", p("Seen")) }), "a.odt")).body, "Seen");
  const manifest = "<m:manifest><m:file-entry><m:encryption-data/></m:file-entry></m:manifest>";
  assert.match(await bodyOf(odt("", "", { "META-INF/manifest.xml": manifest })), /OpenDocument.*with a password/);
});

Deno.test("what a condition does not hide is kept, and form fields are warned of", async () => {
  const field = p('<t:hidden-text t:condition="ooow:0">Dear Bo</t:hidden-text><d:control/>');
  const { body, notes } = await read(
    odt(`<t:section t:display="condition" t:condition="ooow:Paid==1">${field}</t:section>`),
  );
  assert.deepEqual([body, notes], ["Dear Bo", ["The file has form fields, which are not shown."]]);
});

Deno.test("a large hidden sheet does not cost the visible one after it", async () => {
  const hidden = table(row(cell("word ".repeat(MAX_TEXT_LENGTH / 5))), 't:style-name="off"');
  assert.equal(await bodyOf(ods(hidden + table(row(cell("Seen"))))), "## One\nSeen");
});
