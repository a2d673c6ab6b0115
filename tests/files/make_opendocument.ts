// Writes small OpenDocument files from the XML that a test cares about.
import { strToU8, zipSync } from "fflate";

export function openDocument(kind: string, body: string, { styles = "", masters = "", parts = {} } = {}) {
  const files: Record<string, string> = {
    "content.xml": content(kind, body),
    "styles.xml":
      `<o:document-styles><o:styles>${styles}</o:styles><o:master-styles>${masters}</o:master-styles></o:document-styles>`,
    ...parts,
  };
  return zipSync({
    mimetype: [strToU8(`application/vnd.oasis.opendocument.${kind}`), { level: 0 }],
    ...Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])),
  }, { level: 1 });
}

export const content = (kind: string, body: string) =>
  `<o:document-content><o:body><o:${kind}>${body}</o:${kind}></o:body></o:document-content>`;

/** A style, with the attributes of each kind of its properties. */
export const style = (family: string, name: string, properties: Record<string, string>, more = "", inside = "") =>
  `<s:style s:family="${family}" s:name="${name}" ${more}>${
    Object.entries(properties).map(([kind, attributes]) => `<s:${kind}-properties ${attributes}/>`).join("")
  }${inside}</s:style>`;

const styled = (name: string) => name && `t:style-name="${name}"`;
export const p = (text: string, name = "") => `<t:p ${styled(name)}>${text}</t:p>`;
export const span = (text: string, name: string) => `<t:span ${styled(name)}>${text}</t:span>`;
export const list = (items: string[], more = "") =>
  `<t:list t:style-name="L" ${more}>${items.map((item) => `<t:list-item>${item}</t:list-item>`).join("")}</t:list>`;
export const cell = (text: string, more = "") => `<t:table-cell ${more}>${p(text)}</t:table-cell>`;
export const row = (cells: string, more = "") => `<t:table-row ${more}>${cells}</t:table-row>`;
export const table = (rows: string, more = "") => `<t:table t:name="One" ${more}>${rows}</t:table>`;
export const page = (shapes: string, more = "") => `<d:page d:master-page-name="Standard" ${more}>${shapes}</d:page>`;
export const frame = (inside: string, more = "", x = 0) =>
  `<d:frame v:x="${x}cm" v:y="0cm" v:width="9cm" v:height="2cm" ${more}>${inside}</d:frame>`;
export const box = (text: string, more = "", x = 0) => frame(`<d:text-box>${text}</d:text-box>`, more, x);

/** A chart of one series, whose name only a legend draws. */
export const chart = (name: string, legend = "") =>
  content(
    "chart",
    `<c:chart><c:title>${p("Catch")}</c:title>${legend}<c:plot-area>
    <c:axis><c:categories t:cell-range-address="local-table.$A$2:.$A$2"/></c:axis>
    <c:series c:values-cell-range-address="local-table.$B$2:.$B$2" c:label-cell-address="local-table.$B$1"/></c:plot-area>
    ${
      table(
        row(cell("") + cell(name, 'o:value-type="string"')) +
          row(cell("May", 'o:value-type="string"') + cell("4", 'o:value="4"')),
      )
    }</c:chart>`,
  );

const [WHITE, NAVY] = ['f:color="#ffffff"', 'f:background-color="#102050"'];
/** The looks that the tests use. */
export const STYLES = [
  `<s:default-style s:family="paragraph"><s:text-properties s:use-window-font-color="true" l:opacity="0%"
    f:font-size="10pt"/></s:default-style>`,
  style("text", "gone", { text: 't:display="none"' }),
  style("text", "white", { text: WHITE }),
  style("text", "heir", {}, 's:parent-style-name="white"'),
  style("text", "red", { text: 'f:color="#c00000"' }),
  style("text", "half", { text: 'f:font-size="50%"' }),
  style("text", "clear", { text: 'f:color="#000000" l:opacity="0%"' }),
  style("text", "struck", { text: 's:text-line-through-style="solid"' }),
  style("paragraph", "navy", { paragraph: NAVY }),
  style("paragraph", "same", { paragraph: NAVY, text: 'f:color="#102050"' }),
  style("paragraph", "far", { paragraph: 'f:margin-left="-50cm"' }),
  style("table", "off", { table: 't:display="false"' }),
  style("table-column", "hair", { "table-column": 's:column-width="0.01cm"' }),
  style("table-cell", "white", { text: WHITE }),
  style("table-cell", "navy", { text: WHITE, "table-cell": NAVY }),
  style("table-cell", "rule", {}, "", '<s:map s:condition="cell-content()!=0" s:apply-style-name="white"/>'),
  style("table-cell", "pale", {}, 's:data-style-name="pale"'),
  `<n:text-style s:name="pale"><s:text-properties ${WHITE}/><n:text-content/></n:text-style>`,
  style("graphic", "navy", { graphic: 'd:fill="solid" d:fill-color="#102050" s:wrap="run-through"' }),
  style("drawing-page", "off", { "drawing-page": 'p:visibility="hidden"' }),
  style("drawing-page", "navy", { "drawing-page": 'd:fill="solid" d:fill-color="#102050"' }),
  `<s:page-layout s:name="P"><s:page-layout-properties f:page-width="28cm" f:page-height="21cm"/></s:page-layout>
  <t:list-style s:name="L"><t:list-level-style-number t:level="1" s:num-format="1" s:num-suffix="."/>
    <t:list-level-style-number t:level="2" s:num-format="a" t:display-levels="2"/></t:list-style>`,
].join("");

export const master = (inside = "", name = "Standard") =>
  `<s:master-page s:name="${name}" s:page-layout-name="P">${inside}</s:master-page>`;
const maker = (kind: string) => (body: string, masters = master(), parts = {}) =>
  openDocument(kind, body, { styles: STYLES, masters, parts });
export const [odt, ods, odp] = [maker("text"), maker("spreadsheet"), maker("presentation")];
