// Writes small Office files from the XML that a test cares about.
import { strToU8, zipSync } from "fflate";

const TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** A relationships part. Each target's id is its name up to the first dot, and its type is that without digits. */
function rels(...targets: string[]) {
  const links = targets.map((target) => {
    const id = /(\w+)\.xml$/.exec(target)![1]!;
    return `<Relationship Id="${id}" Type="${TYPES}/${id.replace(/\d+/, "")}" Target="${target}"/>`;
  });
  const link =
    `<Relationship Id="web" Type="${TYPES}/hyperlink" Target="https://example.com/pay" TargetMode="External"/>`;
  return `<Relationships>${links.join("")}${link}</Relationships>`;
}

export function zip(parts: Record<string, string>) {
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), { level: 1 });
}

const THEME = `<a:theme><a:themeElements><a:clrScheme><a:dk1><a:sysClr val="windowText" lastClr="000000"/></a:dk1>
  <a:lt1><a:sysClr val="window" lastClr="FFFFFF"/></a:lt1><a:dk2><a:srgbClr val="1F3864"/></a:dk2>
  <a:accent1><a:srgbClr val="FDFDFD"/></a:accent1></a:clrScheme></a:themeElements></a:theme>`;

/** A file whose main part refers to all others, and in which every part refers to all but the slides. */
function office(main: string, others: Record<string, string>) {
  const parts = Object.entries({ officeDocument: main, theme: THEME, ...others });
  const names = parts.map(([name]) => `${name}.xml`);
  const links = rels(...names.filter((name) => !/^slide\d/.test(name)));
  return zip({
    "_rels/.rels": rels("/x/officeDocument.xml"),
    ...Object.fromEntries(
      parts.flatMap(([name, xml]) => [[`x/${name}.xml`, xml], [`x/_rels/${name}.xml.rels`, links]]),
    ),
    "x/_rels/officeDocument.xml.rels": rels(...names),
  });
}

export const r = (text: string, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
export const p = (...content: string[]) => `<w:p>${content.join("")}</w:p>`;

export function docx(body: string, parts: Record<string, string> = {}) {
  return office(`<w:document><w:body>${body}</w:body></w:document>`, parts);
}

/** A cell with a number or a text, in the style at `style`. */
export function c(value: string | number, style = 0) {
  return typeof value === "number"
    ? `<c s="${style}"><v>${value}</v></c>`
    : `<c s="${style}" t="inlineStr"><is><t>${value}</t></is></c>`;
}
export const row = (...cells: string[]) => `<row>${cells.join("")}</row>`;
export const sheet = (rows: string, more = "") => `<worksheet><sheetData>${rows}</sheetData>${more}</worksheet>`;

/** A workbook whose sheet `worksheet2`, if there is one, is hidden. */
export function xlsx(parts: Record<string, string>, properties = "") {
  const sheets = `<sheet name="One" r:id="worksheet1"/><sheet name="Two" state="veryHidden" r:id="worksheet2"/>` +
    (parts.worksheet3 ? `<sheet name="Three" r:id="worksheet3"/>` : "");
  return office(`<workbook>${properties}<sheets>${sheets}</sheets></workbook>`, parts);
}

export const fill = (colour: string) =>
  `<a:solidFill>${
    /^[\dA-F]{6}$/.test(colour) ? `<a:srgbClr val="${colour}"/>` : `<a:schemeClr val="${colour}"/>`
  }</a:solidFill>`;

/** A shape on a slide of 1,000 by 1,000. */
export function shape(text: string, { at = [0, 0, 100, 100], ground = "", run = "", role = "", list = "" } = {}) {
  const frame = at.length
    ? `<a:xfrm><a:off x="${at[0]}" y="${at[1]}"/><a:ext cx="${at[2]}" cy="${at[3]}"/></a:xfrm>`
    : "";
  return `<p:sp><p:nvSpPr><p:nvPr>${role && `<p:ph type="${role}"/>`}</p:nvPr></p:nvSpPr>
    <p:spPr>${frame}<a:prstGeom prst="rect"/>${ground}</p:spPr>
    <p:txBody><a:lstStyle>${list}</a:lstStyle><a:p><a:r><a:rPr>${run}</a:rPr><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
}

export function slide(shapes: string, { attributes = "", background = "", more = "" } = {}) {
  const ground = background && `<p:bg><p:bgPr>${background}</p:bgPr></p:bg>`;
  return `<p:sld ${attributes}><p:cSld>${ground}<p:spTree>${shapes}</p:spTree></p:cSld>${more}</p:sld>`;
}

export function pptx(parts: Record<string, string>) {
  const ids = Object.keys(parts).filter((name) => /^slide\d/.test(name)).map((id) =>
    `<p:sldId id="256" r:id="${id}"/>`
  );
  const list = `<p:sldIdLst>${ids.join("")}</p:sldIdLst>`;
  const main = `<p:presentation>${list}<p:sldSz cx="1000" cy="1000"/></p:presentation>`;
  return office(main, { slideLayout: slide(""), slideMaster: slide(""), ...parts });
}
