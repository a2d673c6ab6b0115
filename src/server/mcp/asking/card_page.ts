// The approval card. All of a mail goes in as text: markup that ran here could press the button.
import { VERSION } from "../../../support/version.ts";
import { ANSWER_TOOL_NAME, CARD_KEY } from "./pending.ts";

const STYLE = `
:root {
  color-scheme: light dark;
  --ink: light-dark(#1c1e21, #e9eaec); --soft: light-dark(#5b6169, #a4aab3); --line: light-dark(#d9dce1, #3b3f46);
  --card: light-dark(#ffffff, #212327); --well: light-dark(#f5f6f8, #18191c); --accent: light-dark(#1a56c4, #8ab4ff);
  --caution: light-dark(#fff6e0, #382e14); --edge: light-dark(#c98a00, #d9a326);
  font: 14px/1.5 system-ui, sans-serif; color: var(--ink);
}
* { box-sizing: border-box; margin: 0; padding: 0 }
[hidden] { display: none !important }
main { display: grid; gap: 12px; padding: 16px; border: 1px solid var(--line); border-radius: 12px;
  background: var(--card); overflow-wrap: anywhere; grid-template-columns: minmax(0, 1fr) }
main.line { padding: 6px 12px }
h1 { font-size: 16px; font-weight: 600 }
h2, dt { font-size: 13px; font-weight: 400; color: var(--soft) }
ul { list-style: none; padding: 8px 12px; border-left: 3px solid var(--edge); border-radius: 4px; background: var(--caution) }
li + li { margin-top: 4px }
dl { display: grid; grid-template-columns: fit-content(30%) minmax(0, 1fr); gap: 2px 14px; align-items: baseline }
dt { overflow-wrap: normal }
#asked, #parts { display: grid; gap: 12px; grid-template-columns: minmax(0, 1fr) }
#parts:empty, #effects:empty, #status:empty, dl:empty { display: none }
pre { margin-top: 4px; padding: 10px 12px; border-radius: 8px; background: var(--well); font: inherit;
  white-space: pre-wrap; overflow: hidden }
li, dd, pre { unicode-bidi: plaintext }
#effects, .line #status { color: var(--soft) }
#effects { font-size: 13px }
#buttons { display: flex; flex-wrap: wrap; gap: 8px; justify-content: flex-end }
button { padding: 8px 20px; border: 1px solid var(--line); border-radius: 8px; background: none; color: inherit;
  font: inherit; font-weight: 600; cursor: pointer }
#yes { border-color: var(--accent); background: var(--accent); color: var(--card) }
button:disabled { opacity: .5; cursor: default }
button:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
#status { white-space: pre-line; outline: none }
`;

const SCRIPT = String.raw`
const WORDS = {
  mail: { yes: "Send", no: "Don't send", busy: "Sending…", done: "Sent.", refused: "Not sent." },
  change: { yes: "Go ahead", no: "Cancel", busy: "Working…", done: "Done.", refused: "Nothing was changed." },
};
const byId = (id) => document.getElementById(id);
const waiting = new Map();
let lastId = 0;
let card;

const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function request(method, params) {
  post({ id: ++lastId, method, params });
  return new Promise((resolve, reject) => waiting.set(lastId, { resolve, reject }));
}

function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

function dataOf(result) {
  try {
    return result.structuredContent ?? JSON.parse(result.content[0].text);
  } catch {
    return {};
  }
}

/** Shrinks the card to one line. */
function conclude(text) {
  card = undefined;
  byId("asked").hidden = true;
  byId("card").className = "line";
  byId("status").textContent = text;
}

function ask(next) {
  card = next;
  const { about, reasons, prompt, effects, fields, parts } = card.question;
  byId("prompt").textContent = prompt;
  byId("reasons").replaceChildren(...reasons.map((reason) => element("li", reason)));
  byId("fields").replaceChildren(...fields.flatMap(([label, value]) => [element("dt", label), element("dd", value)]));
  byId("parts").replaceChildren(...parts.map(({ title, text }) => element("section", element("h2", title), element("pre", text))));
  byId("effects").textContent = effects.join(" ");
  for (const id of ["yes", "no"]) Object.assign(byId(id), { textContent: WORDS[about][id], disabled: false });
  byId("status").textContent = byId("card").className = "";
  byId("asked").hidden = false;
}

function showResult(result) {
  const next = result._meta?.[${JSON.stringify(CARD_KEY)}];
  const { status, error } = dataOf(result);
  if (next) ask(next);
  else if (status === "awaiting_approval") {
    conclude("This needs your approval, but your app did not pass the question on. Ask for a draft, or do it yourself.");
  } else conclude(error ? "Postern could not do this." : "Postern needed no approval for this.");
}

function outcomeOf(words, { status, error, warnings = [], results = [] }) {
  if (error) return error.message;
  if (status === "declined") return words.refused;
  const failed = results.filter(({ outcome }) => outcome === "failed").length;
  const summary = failed > 0 ? "Done, but for " + failed + " that failed." : status === "scheduled" ? "Scheduled." : words.done;
  return [summary, ...warnings].join("\n");
}

async function answer(approve) {
  const { token, question } = card;
  const words = WORDS[question.about];
  byId("yes").disabled = byId("no").disabled = true;
  if (approve) byId("status").textContent = words.busy;
  byId("status").focus();
  try {
    const result = await request("tools/call", { name: ${
  JSON.stringify(ANSWER_TOOL_NAME)
}, arguments: { token, approve } });
    if (result._meta?.[${JSON.stringify(CARD_KEY)}]) {
      showResult(result);
      byId("status").textContent = "Something has changed since you were asked. Please look again.";
      return;
    }
    conclude(outcomeOf(words, dataOf(result)));
    byId("status").focus();
    const text = "The user answered the approval card. The result: " + JSON.stringify(dataOf(result));
    request("ui/update-model-context", { content: [{ type: "text", text }] }).catch(() => {});
  } catch {
    byId("yes").disabled = byId("no").disabled = false;
    byId("status").textContent = "Postern gave no answer. You can press the button again: nothing is done twice.";
  }
}

function takeTheme({ theme } = {}) {
  if (theme) document.documentElement.style.colorScheme = theme;
}

addEventListener("message", ({ source, data: { id, method, params, result, error } }) => {
  if (source !== parent) return;
  if (!method) waiting.get(id)?.[error ? "reject" : "resolve"](error ?? result);
  else if (id !== undefined) post({ id, result: {} });
  else if (method === "ui/notifications/tool-result") showResult(params);
  else if (method === "ui/notifications/tool-cancelled") conclude("Cancelled.");
  else if (method === "ui/notifications/host-context-changed") takeTheme(params);
});
byId("yes").onclick = () => answer(true);
byId("no").onclick = () => answer(false);

const appInfo = { name: "postern", version: ${JSON.stringify(VERSION)} };
request("ui/initialize", { protocolVersion: "2026-01-26", appInfo, appCapabilities: {} }).then(({ hostContext }) => {
  takeTheme(hostContext);
  post({ method: "ui/notifications/initialized" });
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    post({ method: "ui/notifications/size-changed", params: { height } });
  }).observe(document.body);
});
`;

export const CARD_PAGE: string = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Postern approval</title>
<style>${STYLE}</style>
<main id="card" class="line">
  <div id="asked" hidden>
    <h1 id="prompt"></h1>
    <ul id="reasons" aria-label="Why you are asked"></ul>
    <dl id="fields"></dl>
    <div id="parts"></div>
    <p id="effects"></p>
    <div id="buttons"><button id="no" type="button"></button><button id="yes" type="button"></button></div>
  </div>
  <p id="status" role="status" tabindex="-1">Postern is working…</p>
</main>
<script>${SCRIPT}</script>
</html>`;
