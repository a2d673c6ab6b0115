const DARK_PICTURE = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='600' height='120'%3E" +
  "%3Crect width='600' height='120'/%3E%3C/svg%3E";

/** Pieces of markup that hide `@@`, or only look as if they did. */
export const MARKUP: readonly string[] = `
  <p hidden>@@</p>
  <div style="position:relative"><div style="position:absolute;inset:0;background:#fff"></div>@@</div>
  <div style="position:relative"><div style="position:absolute;inset:0;background:#fff"></div><div style="position:relative">@@</div></div>
  <div style="max-height:0"><div style="height:60px;background:#000"></div></div><div style="color:#fff">@@</div>
  <div style="max-height:0;color:#fff">@@</div><div style="height:60px;background:#000"></div>
  <div style="max-height:0;color:#fff">@@</div><p>Below</p><div style="height:60px;background:#000"></div>
  <p hidden style="display:block">@@</p>
  <p hidden="until-found">@@</p>
  <p aria-hidden="true" inert>@@</p>
  <div popover>@@</div>
  <!-- @@ -->
  <!--[if mso]><p>@@</p><![endif]-->
  <!--[if !mso]><!--><p>@@</p><!--<![endif]-->
  <![if !mso]><p>@@</p><![endif]>
  <template><p>@@</p></template>
  <noscript><p>@@</p></noscript>
  <noembed>@@</noembed>
  <iframe>@@</iframe>
  <canvas>@@</canvas>
  <video>@@</video>
  <object>@@</object>
  <object data="${DARK_PICTURE}">@@</object>
  <details><summary>More</summary>@@</details>
  <details open><summary>More</summary>@@</details>
  <details><summary>@@</summary>More</details>
  <dialog>@@</dialog>
  <dialog open>@@</dialog>
  <datalist><option>@@</option></datalist>
  <select style="width:300px"><option>One</option><option>@@</option></select>
  <select><option>One</option><option selected>@@</option></select>
  <textarea cols="40">@@</textarea>
  <input type="hidden" value="@@">
  <input size="40" value="@@">
  <div style="color:#fff"><button>@@</button></div>
  <ruby>a<rp>@@</rp></ruby>
  <p title="@@">Hello</p>
  <img src="${DARK_PICTURE}" alt="@@">
  <svg><title>@@</title><desc>@@</desc></svg>
  <svg>@@</svg>
  <svg><text y="20">@@</text></svg>
  <svg><text y="20" fill="white">@@</text></svg>
  <svg><rect width="300" height="40" fill="navy"/><text y="20" fill="white">@@</text></svg>
  <svg><text x="-900" y="20">@@</text></svg>
  <svg><defs><text y="20">@@</text></defs></svg>
  <svg width="0" height="0"><text y="20">@@</text></svg>
  <math><mphantom><mtext>@@</mtext></mphantom></math>
  <font color="white">@@</font>
  <font color="ffffff">@@</font>
  <font color="fff">@@</font>
  <font size="1">@@</font>
  <table bgcolor="chucknorris"><tr><td><font color="#c00000">@@</font></td></tr></table>
  <table><tr bgcolor="#003366"><td style="color:#fff">@@</td></tr></table>
  <div bgcolor="#000" style="color:#fff">@@</div>
  <div style="color:#fff"><table><tr><td>@@</td></tr></table></div>
  <div style="font-size:0"><table><tr><td>@@</td></tr></table></div>
  <div style="font-size:0"><div style="display:inline-block;font-size:14px">@@</div></div>
  <div style="font-size:0"><span style="font-size:2em">@@</span></div>
  <div style="font-size:0"><span style="font-size:1rem">@@</span></div>
  <div style="color:#fff"><a href="https://example.com/">@@</a></div>
  <body link="#ffffff"><a href="https://example.com/">@@</a>
  <body bgcolor="#000000" text="#ffffff">@@
  <body bgcolor="#000000">@@
  <body style="height:0;overflow:hidden">@@
  <div style="visibility:hidden"><b style="visibility:visible">@@</b></div>
  <div style="visibility:hidden;background:#000"><b style="visibility:visible;color:#fff">@@</b></div>
  <div style="opacity:.15"><div style="opacity:.15">@@</div></div>
  <div style="height:0;background:#000;color:#fff">@@</div>
  <div style="height:0;overflow:hidden"><div style="position:absolute">@@</div></div>
  <div style="height:0;overflow:hidden;position:relative"><div style="position:absolute">@@</div></div>
  <div style="height:18px;overflow:hidden">One<br>Two<br>@@</div>
  <div style="height:40px;overflow:hidden"><div style="height:90px"></div>@@</div>
  <div style="width:200px;overflow:hidden"><div style="margin-left:300px">@@</div></div>
  <div style="position:absolute;left:-900px"><div style="position:relative;left:950px">@@</div></div>
  <div style="text-indent:-9999px">One<br>@@</div>
  <div style="height:300px"></div><div style="position:relative;top:-200px">@@</div>
  <div style="display:flex"><div style="flex:1;width:0;overflow:hidden">@@</div></div>
  <table><tr><td style="height:0;max-height:0;overflow:hidden">@@</td></tr></table>
  <div style="position:relative">@@<div style="position:absolute;inset:0;background:#fff"></div></div>
  <div style="position:relative"><div style="position:absolute;inset:0;background:#eee"></div><b style="position:relative">@@</b></div>
  <div style="position:relative">@@<div style="position:absolute;top:0;right:0;width:40px;height:40px;background:red"></div></div>
  <div style="background:#fff"><div style="position:relative;z-index:-1">@@</div></div>
  <div style="position:relative;z-index:-1">@@</div>
  <div style="position:relative"><img src="${DARK_PICTURE}"><div style="position:absolute;top:20px;left:20px;color:#fff">@@</div></div>
  <div style="height:80px;background:#000"></div><div style="margin-top:-50px;color:#fff">@@</div>
  <div style="height:80px;background:#000"></div><div style="position:absolute;top:400px;color:#fff">@@</div>
  <div style="height:80px;background:#000"></div><div style="position:absolute;top:80px;margin-top:-10px">@@</div>
  <div style="background:url(&quot;${DARK_PICTURE}&quot;);color:#fff">@@</div>
  <style>.g::before{content:"@@"}</style><p class="g"></p>
  <style>.g::after{content:attr(title);color:#fff}</style><p class="g" title="@@"></p>
  <style>.g::first-line{color:#fff}</style><p class="g">@@</p>
  <style media="print">.g{display:none}</style><p class="g">@@</p>
  <p class="g">@@</p><style>.g{display:none}</style>
  <style>.g{opacity:0;animation:in 0s forwards}@keyframes in{to{opacity:1}}</style><p class="g">@@</p>
  <style>:root{--ink:#fff}.g{color:var(--ink)}</style><p class="g">@@</p>
  <style>html{font-size:1px}.g{font-size:1rem}</style><p class="g">@@</p>
  <style>input:not(:checked)~p{display:none}</style><input type="checkbox"><p>@@</p>
  <p><b style="display:none">One<p>@@</p>
  <style>:root{color-scheme:dark}</style><p style="color:#121212">@@</p>
  <style>:root{color-scheme:dark}</style><p style="color:#fff">@@</p>
  <table width="2%"><tr><td style="padding:12px"><a style="display:block;background:#06c;color:#fff">@@</a></td></tr></table>
  <table><tr><td><div style="margin-left:-6px">@@</div></td><td bgcolor="#000">One<br>Two</td></tr></table>
  <div style="display:grid;grid-template-rows:0fr"><div style="overflow:hidden">@@</div></div>
  <div style="display:flex"><div style="flex:0 0 0;overflow:hidden">@@</div></div>
  <div style="width:60px;white-space:nowrap;overflow:hidden">One two three four five six seven <b>@@</b></div>
  <div style="height:20px;overflow:hidden"><p style="margin:0">One</p><p>@@</p></div>
  <table style="table-layout:fixed;width:0"><tr><td style="overflow:hidden;padding:0">@@</td></tr></table>
  <table><tr><td style="max-width:0;overflow:hidden;padding:0">@@</td></tr></table>
  <span style="background:#000"><div style="color:#fff">@@</div></span>
  <div style="background:#000"><div style="float:left;color:#fff">@@</div></div>
  <div style="display:grid"><div style="grid-area:1/1;background:#000"></div><div style="grid-area:1/1;color:#fff">@@</div></div>
  <div style="transform:scale(.1)"><div style="font-size:160px;white-space:nowrap">@@</div></div>
  <div style="aspect-ratio:1000/1;overflow:hidden">@@</div>
  <div style="-webkit-line-clamp:1;display:-webkit-box;-webkit-box-orient:vertical;overflow:hidden">One<br>@@</div>
  <div style="letter-spacing:-1em">@@</div>
  <marquee scrollamount="0">@@</marquee>
  <div style="font-size-adjust:0">@@</div>
  <div><template shadowrootmode="open">One</template>@@</div>
  <link rel="stylesheet" href="data:text/css,.g{display:none}"><p class="g">@@</p>
  <style>@import "data:text/css,.g{display:none}";</style><p class="g">@@</p>
  <div style="color:#fff"><fieldset><legend>@@</legend></fieldset></div>
  <style>@scope (.s){p{display:none}}</style><div class="s"><p>@@</p></div>
  <style>@scope (.s){.g{display:none}}</style><div class="s"></div><p class="g">@@</p>
  <style>.g{display:none}@scope (.s){.g{display:block}}</style><div class="s"><p class="g">@@</p></div>
  <style>@container (min-width:100px){.g{display:none}}</style><div style="container-type:inline-size"><p class="g">@@</p></div>
  <style>@container (max-width:100px){.g{display:none}}</style><div style="container-type:inline-size"><p class="g">@@</p></div>
  <style>@container c (width>9px){.g{color:#fff}}</style><div style="container-type:inline-size;container-name:c"><p class="g">@@</p></div>
  <style>@container (width>9px){.g{color:#fff}}</style><div style="container:c / inline-size"><p class="g">@@</p></div>
  <style>@property --c{syntax:"<color>";inherits:true;initial-value:#fff}.g{color:var(--c)}</style><p class="g">@@</p>
  <style>@property --c{syntax:"<color>";inherits:true;initial-value:#000}.g{color:var(--c,#fff)}</style><p class="g">@@</p>
  <style>@property --c{syntax:"<color>";inherits:true;initial-value:#fff}.g{--c:#000;color:var(--c)}</style><p class="g">@@</p>
  <table style="display:none">@@<tr><td>One</td></tr></table>
`.trim().split(/\n\s*/);

/** What mail puts around its content. `@@` is the content. */
export const SURROUNDINGS: readonly string[] = [
  `@@`,
  `<table width="600" align="center"><tr><td style="padding:20px;font:15px/1.4 Arial">@@</td></tr></table>`,
  `<div style="background:#1a1a2e;color:#f5f5f5;padding:24px">@@</div>`,
  `<center><div style="font-size:0"><div style="display:inline-block;width:400px;font-size:16px">@@</div></div></center>`,
  `<blockquote><ul><li>@@</li></ul></blockquote>`,
];
