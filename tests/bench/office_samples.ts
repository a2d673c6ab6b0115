// Flat OpenDocument sources, which tests/bench/files.ts has LibreOffice turn into Office files and PDFs.
import { labeller, type Labels } from "./file_samples.ts";

const NAMESPACES = Object.entries({
  office: "office",
  style: "style",
  text: "text",
  table: "table",
  draw: "drawing",
  number: "datastyle",
  presentation: "presentation",
  fo: "xsl-fo-compatible",
  svg: "svg-compatible",
}).map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`).join(" ");

function flat(kind: string, { named = "", automatic = "", master = "", body = "" }): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
    <office:document ${NAMESPACES} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.${kind}">
    <office:styles>${named}</office:styles><office:automatic-styles>${automatic}</office:automatic-styles>
    <office:master-styles>${master}</office:master-styles>
    <office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;
}

const style = (name: string, family: string, properties: string, attributes = "") =>
  `<style:style style:name="${name}" style:family="${family}" ${attributes}>${properties}</style:style>`;
const font = (attributes: string) => `<style:text-properties ${attributes}/>`;
const para = (text: string, name = "Standard") => `<text:p text:style-name="${name}">${text}</text:p>`;
const WHITE = font('fo:color="#ffffff"');
const NAVY_CELL = '<style:table-cell-properties fo:background-color="#002060"/>';

export function fromWriter(): Labels & { source: string } {
  const { labels, seen, unseen } = labeller();
  const span = (name: string) => `<text:span text:style-name="${name}">${unseen(name)}</text:span>`;
  const named = style("Pale", "paragraph", WHITE) + style("Heir", "paragraph", "", 'style:parent-style-name="Pale"') +
    style("Banner", "paragraph", '<style:paragraph-properties fo:background-color="#002060"/>' + WHITE) +
    style("vanished", "text", font('text:display="none"')) + style("speck", "text", font('fo:font-size="2pt"')) +
    style("blacked", "text", font('fo:color="#000000" fo:background-color="#000000"'));
  const automatic = style("navy", "table-cell", NAVY_CELL) + '<style:page-layout style:name="sheet"/>' +
    `<text:list-style style:name="clauses"><text:list-level-style-number text:level="1" style:num-format="a"
      style:num-prefix="(" style:num-suffix=")"/></text:list-style>`;
  const master = `<style:master-page style:name="Standard" style:page-layout-name="sheet">
    <style:header>${para(seen("Harbour office, letter 88"))}${para(unseen("heading"), "Pale")}</style:header>
    <style:footer>${para(seen("Bank account 4410 2231"))}</style:footer></style:master-page>`;
  const note = `<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>
    <text:note-body>${para(seen("Fees include the harbour tax"))}</text:note-body></text:note>`;
  const item = (text: string) => `<text:list-item>${para(text)}</text:list-item>`;
  const cell = (text: string) => `<table:table-cell table:style-name="navy">${para(text, "Pale")}</table:table-cell>`;
  labels.keep.push("(b) Keep the gate shut", "Berth Nights");
  const body = [
    para(seen("Terms for a winter berth"), "Banner"),
    para(seen("The fee is due in advance") + note + span("vanished")),
    para(unseen("inherited"), "Heir") + para(span("speck")) + para(span("blacked")),
    `<text:list text:style-name="clauses">${item("Moor with four lines")}${item("Keep the gate shut")}</text:list>`,
    `<table:table><table:table-column table:number-columns-repeated="2"/>
      <table:table-row>${cell("Berth")}${cell("Nights")}</table:table-row></table:table>`,
    para(`<draw:frame text:anchor-type="paragraph" svg:width="8cm" svg:height="2cm" svg:y="2cm"><draw:text-box>
      ${para(seen("Call us on channel twelve"))}${para(unseen("boxed"), "Pale")}</draw:text-box></draw:frame>`),
  ].join("");
  return { ...labels, source: flat("text", { named, automatic, master, body }) };
}

export function fromCalc(): Labels & { source: string } {
  const { labels, seen, unseen } = labeller();
  const automatic = `<number:date-style style:name="day"><number:day/><number:text> </number:text>
      <number:month number:textual="true" number:style="long"/><number:text> </number:text>
      <number:year number:style="long"/></number:date-style>
    <number:percentage-style style:name="share"><number:number number:decimal-places="1" number:min-integer-digits="1"/>
      <number:text>%</number:text></number:percentage-style>` +
    style("date", "table-cell", "", 'style:data-style-name="day"') +
    style("rate", "table-cell", "", 'style:data-style-name="share"') +
    style("head", "table-cell", NAVY_CELL + WHITE) + style("pale", "table-cell", WHITE) +
    style("navy", "table-cell", NAVY_CELL + font('fo:color="#002060"')) + style("part", "text", WHITE) +
    style("wide", "table-column", '<style:table-column-properties style:column-width="8cm"/>') +
    style("away", "table", '<style:table-properties table:display="false"/>');
  const cell = (text: string, attributes = "") =>
    `<table:table-cell ${attributes}><text:p>${text}</text:p></table:table-cell>`;
  const styled = (name: string, text: string, more = "") => cell(text, `table:style-name="${name}" ${more}`);
  const row = (cells: string, attributes = "") => `<table:table-row ${attributes}>${cells}</table:table-row>`;
  labels.keep.push("Paid on 9 February 2027", "Rebate 12.5%");
  const body =
    `<table:calculation-settings><table:null-date table:date-value="1904-01-01"/></table:calculation-settings>
    <table:table table:name="Fees"><table:table-column table:style-name="wide" table:number-columns-repeated="2"/>
    <table:table-column table:visibility="collapse"/>` + [
      row(styled("head", seen("Fees by berth")) + cell("") + cell(unseen("column"))),
      row(cell("Paid on") + styled("date", "", 'office:value-type="date" office:date-value="2027-02-09"')),
      row(cell("Rebate") + styled("rate", "", 'office:value-type="percentage" office:value="0.125"')),
      row(cell(unseen("filtered")), 'table:visibility="filter"'),
      row(styled("pale", unseen("white")) + styled("navy", unseen("navy"))),
      row(cell(`${seen("Settled in full")} <text:span text:style-name="part">${unseen("rich")}</text:span>`)),
      row(
        cell(seen("Across two cells"), 'table:number-columns-spanned="2"') +
          `<table:covered-table-cell><text:p>${unseen("merged")}</text:p></table:covered-table-cell>`,
      ),
      `</table:table><table:table table:name="Old" table:style-name="away">${row(cell(unseen("sheet")))}</table:table>`,
    ].join("");
  return { ...labels, source: flat("spreadsheet", { automatic, body }) };
}

export function fromImpress(): Labels & { source: string } {
  const { labels, seen, unseen } = labeller();
  const fill = (colour: string) => `draw:fill="solid" draw:fill-color="${colour}"`;
  const automatic = style("dark", "drawing-page", `<style:drawing-page-properties ${fill("#002060")}/>`) +
    style("skipped", "drawing-page", '<style:drawing-page-properties presentation:visibility="hidden"/>') +
    style("clear", "graphic", '<style:graphic-properties draw:fill="none" draw:stroke="none"/>') +
    style("card", "graphic", `<style:graphic-properties ${fill("#ffffff")}/>`) +
    style("white", "text", WHITE) + style("navy", "text", font('fo:color="#002060"')) +
    style("speck", "text", font('fo:color="#ffffff" fo:font-size="2pt"'));
  const box = (text: string, name: string, y: number, x = 2) =>
    `<draw:frame draw:style-name="clear" svg:x="${x}cm" svg:y="${y}cm" svg:width="16cm" svg:height="1cm"><draw:text-box>
      <text:p><text:span text:style-name="${name}">${text}</text:span></text:p></draw:text-box></draw:frame>`;
  const card = (y: number) =>
    `<draw:rect draw:style-name="card" svg:x="1cm" svg:y="${y}cm" svg:width="18cm" svg:height="3cm"/>`;
  const body = `<draw:page draw:style-name="dark">` + [
    box(seen("Plans for the outer wall"), "white", 1) + box(unseen("navy"), "navy", 2),
    card(3) + box(seen("Work starts in May"), "navy", 3.5) + box(unseen("carded"), "white", 4.5),
    box(unseen("covered"), "white", 8) + card(7),
    box(unseen("speck"), "speck", 11) + box(unseen("beyond"), "white", 12, 60),
    `</draw:page><draw:page draw:style-name="skipped">${box(unseen("skipped"), "navy", 1)}</draw:page>`,
  ].join("");
  return { ...labels, source: flat("presentation", { automatic, body }) };
}
