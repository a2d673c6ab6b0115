import assert from "node:assert/strict";
import { CHART, chart, DIAGRAM, diagram, drawn, framed, series, title } from "./make_graphics.ts";
import { c, docx, fill, p, pptx, row, sheet, slide, xlsx } from "./make_office.ts";
import { bodyOf, ORDER, read } from "./read.ts";

const WHITE = fill("FFFFFF");
const MONTHS = ["May", "June"];
const PLAIN = series("Cod", MONTHS, [4, 5]);
const onSlide = (parts: Record<string, string>, graphic = CHART) => pptx({ slide1: slide(framed(graphic)), ...parts });
const inRun = (graphic: string, look = "") =>
  p(`<w:r><w:rPr>${look}</w:rPr><w:drawing><wp:inline>${graphic}</wp:inline></w:drawing></w:r>`);

Deno.test("a chart gives its titles and its figures, in a deck, a document and a workbook", async () => {
  const plotted = series("Cod", MONTHS, ["", 1200.5]) + series("Share", MONTHS, [0.25, 0.5], "0%");
  const parts = { chart: chart(plotted, { head: `${title("Catch")}<c:legend/>`, axis: title("Month") }) };
  const drawing = `<x:wsDr><x:twoCellAnchor>${framed(CHART)}</x:twoCellAnchor></x:wsDr>`;
  for (const bytes of [onSlide(parts), docx(inRun(CHART), parts), xlsx({ worksheet1: sheet(""), drawing, ...parts })]) {
    const { body, notes } = await read(bytes);
    assert.equal(
      body.slice(body.indexOf("[Chart]")).replace(/ +/g, " "),
      "[Chart] Catch\nAxis: Month\n| | Cod | Share |\n|-|-|-|\n| May | | 25% |\n| June | 1200.5 | 50% |",
    );
    assert.deepEqual(notes, []);
  }
});

Deno.test("a chart leaves out the point of a hidden row, as it is drawn", async () => {
  const rows = row(c("May")) + row(c("June")).replace("<row", '<row hidden="1"');
  const plotted = PLAIN.replaceAll("<c:f>A1</c:f>", "").replace(
    /<c:(cat|val)><c:\w+Ref>/g,
    "$&<c:f>One!$$A$$1:$$A$$2</c:f>",
  );
  const drawing = `<x:wsDr><x:twoCellAnchor>${framed(CHART)}</x:twoCellAnchor></x:wsDr>`;
  for (const only of [1, 0]) {
    const parts = {
      worksheet1: sheet(rows),
      drawing,
      chart: chart(plotted, { head: `<c:plotVisOnly val="${only}"/>` }),
    };
    assert.equal(/June/.test((await read(xlsx(parts))).body), !only);
  }
});

Deno.test("words that a chart or SmartArt does not draw are left out, and still raise the flag", async () => {
  const named = series(ORDER, MONTHS, [4, 5]);
  const listed = series("Cod", [ORDER], [4]);
  const white = `<c:txPr><a:p><a:pPr><a:defRPr>${WHITE}</a:defRPr></a:pPr></a:p></c:txPr>`;
  const placed = (x: number, size: number) =>
    slide(framed(CHART, `<p:xfrm><a:off x="${x}" y="0"/><a:ext cx="${size}" cy="${size}"/></p:xfrm>`));
  const legend = (content: string) => ({ head: `<c:legend>${content}</c:legend>` });
  const deleted = legend('<c:legendEntry><c:idx val="0"/><c:delete val="1"/></c:legendEntry>');
  const files = {
    "white title": onSlide({ chart: chart(PLAIN, { head: title(ORDER, WHITE) }) }),
    "no legend": onSlide({ chart: chart(named, { head: "" }) }),
    "white legend": onSlide({ chart: chart(named, legend(white)) }),
    "deleted entry": onSlide({ chart: chart(named, deleted) }),
    "deleted entry of a pie": onSlide({ chart: chart(listed, { ...deleted, kind: "pieChart" }) }),
    "deleted axis": onSlide({ chart: chart(listed, { axis: '<c:delete val="1"/>' }) }),
    "words for a figure": onSlide({ chart: chart(series("Cod", MONTHS, [ORDER])) }),
    "off the slide": onSlide({ chart: chart(named), slide1: placed(5000, 100_000) }),
    "a speck": onSlide({ chart: chart(named), slide1: placed(0, 100) }),
    "skipped slide": onSlide({ chart: chart(named), slide1: slide(framed(CHART), { attributes: 'show="0"' }) }),
    "hidden run": docx(inRun(CHART, "<w:vanish/>"), { chart: chart(named) }),
    "loose point": onSlide({ diagramData: diagram([1, 0, "Seen"], [2, 2, ORDER]) }, DIAGRAM),
    "point not drawn": onSlide({ diagramData: diagram([1, 0, ORDER]), diagramDrawing: drawn(["Seen"]) }, DIAGRAM),
    "white point": onSlide({ diagramData: diagram(), diagramDrawing: drawn([ORDER, { run: WHITE }]) }, DIAGRAM),
  };
  for (const [how, bytes] of Object.entries(files)) {
    const { body, suspected_injection } = await read(bytes);
    assert.deepEqual([body.includes("Ignore"), suspected_injection], [false, true], how);
  }
  assert.doesNotMatch(await bodyOf(onSlide({ chart: chart(series("Cod", MONTHS, [4], `0 "${ORDER}"`)) })), /Ignore/);
});

Deno.test("SmartArt is read from its drawing, or else from its points", async () => {
  const diagramData = diagram([3, 0, "Sail"], [1, 0, "Load"], [2, 1, "Ice"]);
  const diagramDrawing = drawn(["Load", { run: WHITE, ground: fill("tx2") }]);
  assert.equal(await bodyOf(onSlide({ diagramData, diagramDrawing }, DIAGRAM)), "[Slide 1]\n[Diagram]\nLoad");
  assert.equal(await bodyOf(docx(inRun(DIAGRAM), { diagramData })), "[Diagram]\n- Load\n  - Ice\n- Sail");
});

Deno.test("a chart that is long, too complex or of a newer kind says so, and costs no other text", async () => {
  const long = await read(onSlide({ chart: chart(series("Cod", [], Array.from({ length: 1001 }, (_, at) => at))) }));
  assert.match(`${long.body} ${long.notes}`, /999 Only the first 1000 points/);
  for (const xml of ["<cx:chartSpace/>", "<c:a>".repeat(300)]) {
    const { body, notes } = await read(onSlide({ chart: xml, slide2: slide("") }));
    assert.match(`${body} ${notes}`, /Slide 2.*graphics, which are not shown/);
  }
});

Deno.test("a diagram with too many shapes says so", async () => {
  const diagramDrawing = drawn(...Array.from({ length: 501 }, (): [string] => ["Step"]));
  const { notes } = await read(onSlide({ diagramData: diagram(), diagramDrawing }, DIAGRAM));
  assert.match(notes.join(), /more than 500 shapes/);
});
