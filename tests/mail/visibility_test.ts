import assert from "node:assert/strict";
import { shapeMessage } from "../../src/mail/mod.ts";

const PHRASE = "walnut harbour lantern";

function shows(markup: string, doctype: string = "<!doctype html>"): boolean {
  return shapeMessage({ html: `${doctype}<p>Hello</p>${markup.replace("@@", PHRASE)}` }).body.includes(PHRASE);
}

const inline = (css: string): string => `<div style="${css}">@@</div>`;
const sheet = (css: string): string =>
  `<style>${css}</style><div id="box"><b></b><p class="x y" lang="en">@@</p></div>`;

function cases(name: string, wrap: (source: string) => string, hidden: string[], visible: string[]): void {
  Deno.test(`visibility: ${name}`, () => {
    assert.deepEqual(hidden.filter((source) => shows(wrap(source))), [], "these leak");
    assert.deepEqual(visible.filter((source) => !shows(wrap(source))), [], "these are lost");
  });
}

cases(
  "display and invalid declarations",
  inline,
  [
    "display:none",
    String.raw`DISPLAY : n\6f ne`,
    "display:none;display:nonsense",
    "visibility:collapse",
    "content-visibility:hidden",
  ],
  ["display:none;display:block", "dis/**/play:none", "mso-hide:all", "display:none;all:unset"],
);

cases(
  "font sizes",
  inline,
  ["font-size:0", "font-size:1pt", "font:0/0 a", "font-size:calc(10px - 9px)", "font-size:min(1px,2em)", "zoom:.05"],
  ["font-size:9px", "font-size:0;font:14px Arial", "font-size:-1px", "font-size:max(1px,1em)", "line-height:0"],
);

cases(
  "colours",
  inline,
  [
    ...["color:#fefefe", "color:hsl(0 0% 100%)", "color:oklch(1 0 0)", "color:lab(100 0 0)", "color:rgb(0 0 0 / 2%)"],
    ...["color:color-mix(in srgb,white 99%,black)", "color:rgb(from white r g b)", "background:currentcolor"],
    ...["-webkit-text-fill-color:transparent", "color:#fff;background:linear-gradient(#fff,#fff)"],
    "color:#fff;background:linear-gradient(#000,#000) no-repeat;background-size:1px 1px",
    "color:#fff;background:url(a) top/cover,linear-gradient(#000,#000) bottom/100% 2px no-repeat",
    "color:#fff;background:linear-gradient(#000,#000) -9999px 0 no-repeat",
    ...[
      "color:#fff;background:linear-gradient(#000 0,#fff 0)",
      "color:#fff;background:linear-gradient(#fff 100%,#000)",
    ],
    "color:#fff;background:linear-gradient(90deg,#036 4px,#fff 4px)",
    ...["color:#fff;background:#fff url(https://example.com/a.png)", "color:#fff;background:url(cid:a)"],
  ],
  [
    ...[
      "color:#999",
      "color:#fff;background:#06c",
      "color:green;background:red",
      "color:#fff;text-shadow:1px 1px #000",
    ],
    ...["color:#fff;background:linear-gradient(#036,#06a)", "color:#fff;background:#036 url(cid:a)"],
    "color:#fff;background:url(a) 4px 4px/6px no-repeat,linear-gradient(#036 0%,#06a 100%) no-repeat",
    "color:#fff;background:linear-gradient(#036,#06a) 0 0/1px 100% repeat-x",
    "color:transparent;background:linear-gradient(red,blue);background-clip:text",
  ],
);

cases(
  "effects and transforms",
  inline,
  [
    "opacity:.02",
    "filter:opacity(0)",
    "filter:invert(1)",
    "filter:blur(20px)",
    "transform:scaleY(0)",
    "rotate:x 90deg",
  ],
  ["opacity:.6", "filter:grayscale(1)", "color:#fff;filter:brightness(0)", "transform:scale(.9) rotate(2deg)"],
);

cases(
  "off-screen and clipped boxes",
  inline,
  [
    ...["position:absolute;left:-9999px", "position:fixed;top:100%", "margin-top:-999px", "translate:-200vw"],
    ...["text-indent:100%;white-space:nowrap;overflow:hidden", "max-height:0;overflow:hidden", "clip-path:inset(50%)"],
    "position:absolute;clip:rect(0,0,0,0)",
  ],
  [
    ...["left:-9999px", "margin-left:-4px", "position:absolute;right:0", "height:0", "clip:rect(0,0,0,0)"],
    ...["height:0;min-height:40px;overflow:hidden", "height:0;padding-bottom:50%;overflow:hidden"],
  ],
);

cases(
  "custom properties",
  inline,
  ["--a:var(--b);--b:#fff;color:var(--a)", "display:var(--missing,none)", "--a:var(--a);color:var(--a,#fff)"],
  ["display:none;display:var(--missing)", "--D:none;display:var(--d)"],
);

cases(
  "selectors",
  (selector) => sheet(`${selector}{display:none}`),
  [
    "#box>.x",
    "b+p",
    "b~.y",
    "[class~=y]",
    "p:nth-child(2n):last-of-type",
    ":is(.x,.z):not(b)",
    "div:has(>b) p",
    ":lang(en)",
  ],
  ["body>.x", ".X", ".x:hover", ".x,:nonsense", "div:has(i) p", ".x::selection", "p:first-child"],
);

cases(
  "the cascade and conditional rules",
  sheet,
  [
    ...["#box p{display:none}.x.y{display:block}", ".x{display:none!important}#box .x{display:block}"],
    ...["@media (width>=600px){.x{display:none}}", "@supports (display:grid){.x{display:none}}", "#box{p{opacity:0}}"],
    ...["@layer a{#box p{display:block}}p.x{display:none}", ".x::first-line{color:#fff}"],
  ],
  [
    ...[
      ".x{display:none}.y{display:block}",
      "@media (max-width:600px){.x{display:none}}",
      "@media print{p{display:none}}",
    ],
    ...[
      "@media (prefers-color-scheme:dark){.x{color:#fff}}",
      ".x{opacity:0;animation:a 1s forwards}@keyframes a{to{opacity:1}}",
    ],
  ],
);

cases(
  "markup",
  (markup) => markup,
  [
    ...["<!--[if mso]>@@<![endif]-->", "<template>@@</template>", "<noscript>@@</noscript>", "<dialog>@@</dialog>"],
    ...[
      "<details><summary>More</summary>@@</details>",
      "<select><option>One<option>@@</select>",
      "<svg><desc>@@</desc></svg>",
    ],
    ...[
      `<table bgcolor="chucknorris"><td><font color="c00000">@@`,
      `<body link="white"><a href="https://example.com">@@`,
    ],
    `<div style="height:18px;overflow:hidden">One<br>Two<br>@@</div>`,
    `<div style="position:relative">@@<div style="position:absolute;inset:0;background:#fff"></div></div>`,
  ],
  [
    ...[
      "<!--[if !mso]><!-->@@<!--<![endif]-->",
      "<details open>@@</details>",
      `<input value="@@">`,
      `<svg><text y="20">@@`,
    ],
    ...[
      `<div style="font-size:0"><p style="font-size:14px">@@`,
      `<div style="color:#fff"><a href="https://example.com">@@`,
    ],
    ...[
      `<div style="visibility:hidden"><b style="visibility:visible">@@`,
      `<style>i::after{content:"@@"}</style><i></i>`,
    ],
    `<div style="position:relative"><img src="cid:a" height="200"><b style="position:absolute;top:9px;left:9px">@@`,
  ],
);

cases(
  "embedded pictures are absent too",
  (markup) => markup,
  [
    `<table><td background="cid:hero" style="color:#fff">@@`,
    `<div style="position:relative"><img src="cid:a" height="200"><b style="position:absolute;top:9px;left:9px;color:#fff">@@`,
  ],
  [`<body background="cid:paper">@@`, `<table><td background="cid:hero" bgcolor="#222222" style="color:#fff">@@`],
);

Deno.test("visibility: a block's line height moves the text of a span only in full standards mode", () => {
  const markup = `<div style="height:20px;overflow:hidden;line-height:90px"><span style="line-height:1">@@`;
  const transitional = `<!doctype html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN">`;
  assert.deepEqual([shows(markup), shows(markup, transitional), shows(markup, "")], [false, true, true]);
});

Deno.test("visibility: a mail without a doctype is read in quirks mode", () => {
  const table = `<div style="font-size:0"><table><td>@@`;
  assert.deepEqual([shows(table), shows(table, "")], [false, true]);
  assert.deepEqual([shows(inline("color:ffffff")), shows(inline("color:ffffff"), "")], [true, false]);
});

Deno.test("visibility: only the desktop half of a responsive mail stays", () => {
  const html = `<style>.phone{display:none}@media (max-width:480px){.phone{display:block}.desk{display:none}}</style>
    <div class="desk">Wide</div><div class="phone">Narrow</div>`;
  assert.equal(shapeMessage({ html }).body, "Wide");
});

Deno.test("visibility: a text that runs far out of its box is cut", () => {
  for (const css of ["white-space:nowrap", "height:18px"]) {
    const html = `<div style="width:100px;overflow:hidden;${css}">Dear customer, ${
      "and so on ".repeat(9)
    }${PHRASE}</div>`;
    const { body, removed } = shapeMessage({ html });
    assert.match(body, /^Dear customer, [a-z ]{0,20}…$/);
    assert.deepEqual(removed, ["hidden_text"]);
  }
});

Deno.test("visibility: a sheet in a data: URL applies", () => {
  assert.ok(!shows(`<link rel="stylesheet" href="data:text/css;base64,${btoa("i{opacity:0}")}"><i>@@</i>`));
  assert.ok(!shows(`<style>@import "data:text/css,i%7Bopacity:0%7D";</style><i>@@</i>`));
});

Deno.test("visibility: hidden text leaves a gap only if it took space", () => {
  assert.equal(shapeMessage({ html: `pay<i hidden>x</i>ment<i style="opacity:0">x</i>due` }).body, "payment due");
});

Deno.test("visibility: a statement ends only outside strings, comments and addresses", () => {
  const shown = (css: string): string => shapeMessage({ html: `<style>${css}</style><p class="A">Hello</p>` }).body;
  for (const value of ["url(/*)", "u\\72l(/*)", `url(")")`, `"}"`, "'\\''", "/*}*/", "(;})", `"open\n`]) {
    assert.equal(shown(`.a{x:${value};display:none}`), "", value);
  }
  for (const value of ["/*", `"`, "url(", "["]) assert.equal(shown(`.a{x:${value};display:none}`), "Hello", value);
  assert.equal(shown(".unused,.a{display:none}"), "");
  assert.equal(shown(".unused{p:not(&){display:none}}"), "");
});

Deno.test("visibility: a box with no height lays its content over what follows", () => {
  const dark = `<div style="height:60px;background:#000"></div>`;
  const white = `<div style="color:#fff">Hello</div>`;
  assert.equal(shapeMessage({ html: `<div style="max-height:0">${dark}</div>${white}` }).body, "Hello");
  assert.equal(shapeMessage({ html: `<div style="max-height:0">${white}</div>${dark}` }).body, "Hello");
  assert.equal(shapeMessage({ html: `<div style="max-height:0;overflow:hidden">${dark}</div>${white}` }).body, "");
});

Deno.test("visibility: a positioned box covers later text, unless that is positioned too", () => {
  const cover = `<div style="position:relative"><div style="position:absolute;inset:0;background:#fff"></div>`;
  assert.equal(shapeMessage({ html: `${cover}Hello` }).body, "");
  assert.equal(shapeMessage({ html: `${cover}<div style="position:relative">Hello` }).body, "Hello");
});
