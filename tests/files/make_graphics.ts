// Writes the XML of small charts and SmartArt, and the frames that place them.
import { shape } from "./make_office.ts";

const points = (values: (string | number)[]) =>
  values.map((value, index) => value === "" ? "" : `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`).join("");
const words = (...values: string[]) => `<c:strRef><c:f>A1</c:f><c:strCache>${points(values)}</c:strCache></c:strRef>`;

export const series = (name: string, categories: string[], values: (string | number)[], pattern = "General") =>
  `<c:ser><c:tx>${words(name)}</c:tx><c:cat>${words(...categories)}</c:cat><c:val><c:numRef><c:numCache>
    <c:formatCode>${pattern}</c:formatCode>${points(values)}</c:numCache></c:numRef></c:val></c:ser>`;
const paragraph = (text: string, look = "") => `<a:p><a:r><a:rPr>${look}</a:rPr><a:t>${text}</a:t></a:r></a:p>`;
export const title = (text: string, look = "") =>
  `<c:title><c:tx><c:rich>${paragraph(text, look)}</c:rich></c:tx></c:title>`;

export const chart = (plotted: string, { head = "<c:legend/>", axis = "", kind = "barChart" } = {}) =>
  `<c:chartSpace><c:chart>${head}<c:plotArea><c:${kind}>${plotted}<c:axId val="1"/></c:${kind}>
    <c:catAx><c:axId val="1"/>${axis}</c:catAx></c:plotArea></c:chart></c:chartSpace>`;

/** SmartArt whose points are each `[id, parent, text]`. The whole has the id 0. */
export const diagram = (...nodes: [number, number, string][]) =>
  `<d:dataModel><d:ptLst><d:pt modelId="0" type="doc"/>${
    nodes.map(([id, , text]) => `<d:pt modelId="${id}"><d:t>${paragraph(text)}</d:t></d:pt>`).join("")
  }</d:ptLst><d:cxnLst>${
    nodes.map(([id, parent]) => `<d:cxn srcId="${parent}" destId="${id}" srcOrd="${id}"/>`).join("")
  }</d:cxnLst><d:extLst><a:ext><s:dataModelExt relId="diagramDrawing"/></a:ext></d:extLst></d:dataModel>`;
export const drawn = (...shapes: Parameters<typeof shape>[]) =>
  `<s:drawing><s:spTree>${shapes.map((each) => shape(...each)).join("")}</s:spTree></s:drawing>`;

export const CHART = '<a:graphic><a:graphicData><c:chart r:id="chart"/></a:graphicData></a:graphic>';
export const DIAGRAM = '<a:graphic><a:graphicData><d:relIds r:dm="diagramData"/></a:graphicData></a:graphic>';
export const framed = (graphic: string, transform = "") => `<p:graphicFrame>${transform}${graphic}</p:graphicFrame>`;
