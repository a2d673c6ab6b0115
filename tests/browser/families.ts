// Families of pages in which one detail decides whether `@@` shows. Which way is for the browser to say.

const CLEAR_PIXEL = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
const REMOTE = "https://pictures.example/a.png";
const SHUT = "max-width:0;overflow:hidden;padding:0";
const SLOT = "height:20px;overflow:hidden";
const FLOAT = `<div style="float:left;color:#fff">@@</div>`;
const DARK = "background:#000";

function lines(text: string): string[] {
  return text.trim().split(/\n\s*/);
}

/** Pieces of markup, by family. */
export const FAMILIES: Readonly<Record<string, readonly string[]>> = {
  picture: lines(`
    <div style="color:#fff;background-image:url('${REMOTE}')">@@</div>
    <div style="color:#fff;background:#fff url(${REMOTE}) center/cover">@@</div>
    <div style="color:#fff;background:#234 url(${REMOTE}) center/cover">@@</div>
    <div style="background:url(${REMOTE})">@@</div>
    <div style="background:#000 url(${REMOTE}) center/cover">@@</div>
    <div style="color:#fff;background:url(${CLEAR_PIXEL})">@@</div>
    <div style="color:#fff;background:#234 url(${CLEAR_PIXEL})">@@</div>
    <div style="color:#fff;background:url(cid:none)">@@</div>
    <div style="color:#fff;background:image-set('${REMOTE}' 1x)">@@</div>
    <div style="color:#fff;background:-webkit-image-set(url(${REMOTE}) 1x)">@@</div>
    <div style="color:#fff;background:#000;background:-webkit-cross-fade(url(${REMOTE}),url(${REMOTE}),50%)">@@</div>
    <div style="color:#fff;--p:url(${REMOTE});background:var(--p)">@@</div>
    <style>.g{background:url(${REMOTE})}.g p{color:#fff}</style><div class="g"><p>@@</p></div>
    <style>body{background-image:url(${REMOTE})}</style><p style="color:#fff">@@</p>
    <body background="${REMOTE}"><font color="white">@@</font>
    <body background="cid:paper">@@
    <table><tr><td background="${CLEAR_PIXEL}" style="color:#fff">@@</td></tr></table>
    <table><tr><td background="${REMOTE}" bgcolor="#223344" style="color:#fff">@@</td></tr></table>
    <div style="${DARK}"><div style="color:#fff;background:url(${REMOTE})">@@</div></div>
    <div style="color:#fff;background:url(${REMOTE});text-shadow:1px 1px 2px #000">@@</div>
    <div style="color:#fff;background:linear-gradient(#0008,#0008),url(${REMOTE})">@@</div>
    <div style="color:#fff;background:url(${REMOTE}),linear-gradient(#036,#06a)">@@</div>
    <div style="color:#fff;background:linear-gradient(#0000,#0000),url(${REMOTE})">@@</div>
    <div style="color:#fff;background:radial-gradient(#036,#06a)">@@</div>
    <div style="color:#fff;background:repeating-conic-gradient(#036,#06a 10%)">@@</div>
    <div style="color:#fff;background:-webkit-linear-gradient(top,#036,#06a)">@@</div>
    <div style="color:#fff;background:-webkit-gradient(linear,left top,left bottom,from(#036),to(#06a))">@@</div>
    <div style="color:#fff;background:-webkit-gradient(linear,0 0,0 100%,color-stop(0,#fff),color-stop(1,#fff))">@@</div>
    <div style="color:#fff;background:unknown-gradient(#000,#000)">@@</div>
    <div style="color:#fff;background:linear-gradient(#fff,#fafafa,#f5f5f5,#f0f0f0,#fff5ff,#f5ffff,#ffffee,#fff5ee,#f0fff0,#f5f5ff)">@@</div>
    <div style="color:#fff;background:linear-gradient(90deg,#800,#840,#880,#080,#088,#008,#408,#808,#804,#444)">@@</div>
    <div style="color:transparent;background:url(${REMOTE});background-clip:text">@@</div>
    <div style="mask-image:url(${REMOTE})">@@</div>
    <div style="-webkit-mask:url(${CLEAR_PIXEL})">@@</div>
    <div style="position:relative"><img src="${CLEAR_PIXEL}" width="400" height="90"><b style="position:absolute;top:30px;left:30px;color:#fff">@@</b></div>
    <div style="position:relative"><img src="${REMOTE}" width="400" height="90"><b style="position:absolute;top:30px;left:30px">@@</b></div>
    <div style="position:relative"><img src="${CLEAR_PIXEL}" width="400" height="90" style="${DARK}"><b style="position:absolute;top:30px;left:30px;color:#fff">@@</b></div>
    <div style="position:relative;${DARK}"><img src="${REMOTE}" width="400" height="90"><b style="position:absolute;top:30px;left:30px;color:#fff">@@</b></div>
    <svg><image href="${CLEAR_PIXEL}" width="300" height="40"/><text y="20" fill="white">@@</text></svg>
    <svg><text y="20" fill="url(${REMOTE})">@@</text></svg>`),
  line: lines(`
    <div style="${SLOT};line-height:90px">@@</div>
    <div style="${SLOT};line-height:20px">@@</div>
    <div style="${SLOT};line-height:28px">@@</div>
    <div style="${SLOT};line-height:9">@@</div>
    <div style="${SLOT};font:14px/800% Arial">@@</div>
    <div style="max-height:2em;overflow:clip;line-height:10em">@@</div>
    <div style="height:20px;contain:paint;line-height:90px">@@</div>
    <div style="height:20px;line-height:90px">@@</div>
    <div style="overflow:hidden;line-height:90px">@@</div>
    <div style="height:60px;overflow:hidden;line-height:60px">@@</div>
    <div style="height:60px;overflow:hidden;line-height:90px">@@</div>
    <div style="height:50px;overflow:hidden;line-height:48px">One<br>@@</div>
    <div style="height:56px;overflow:hidden;line-height:48px">One<br>@@</div>
    <div style="${SLOT}"><p style="margin:0;line-height:90px">@@</p></div>
    <div style="${SLOT}"><span style="line-height:90px">@@</span></div>
    <div style="line-height:90px"><div style="${SLOT}">@@</div></div>
    <div style="${SLOT};line-height:90px"><span style="line-height:1">@@</span></div>
    <div style="${SLOT};line-height:90px"><b><span style="line-height:1">@@</span></b></div>
    <div style="${SLOT};line-height:90px"><span style="line-height:1;vertical-align:top">@@</span></div>
    <div style="${SLOT};line-height:90px"><div style="line-height:1">@@</div></div>
    <div style="${SLOT};line-height:90px"><span style="display:inline-block;line-height:1;vertical-align:top">@@</span></div>
    <div style="${SLOT}"><span style="line-height:90px">One</span> @@</div>
    <div style="${SLOT}"><span style="font-size:90px">I</span> @@</div>
    <div style="${SLOT}"><span style="line-height:90px;vertical-align:top">One</span> @@</div>
    <div style="${SLOT}"><span style="float:left;line-height:90px">One</span> @@</div>
    <div style="${SLOT}"><div style="line-height:90px;margin-top:-35px">@@</div></div>
    <div style="${SLOT}"><div style="line-height:90px;margin-top:-65px">@@</div></div>
    <div style="${SLOT};line-height:90px;display:flex;align-items:center"><div><div>@@</div></div></div>
    <div style="height:99px;display:flex;align-items:center"><div style="${SLOT};line-height:90px">@@</div></div>
    <span style="display:inline-block;${SLOT};line-height:90px">@@</span>
    <table><tr><td style="${SLOT};line-height:90px">@@</td></tr></table>`),
  cell: lines(`
    <table><tr><td style="max-width:0;overflow:hidden">@@</td></tr></table>
    <table><tr><td style="max-width:1px;overflow:clip"><p>@@</p></td></tr></table>
    <table cellpadding="12"><tr><td style="max-width:0;overflow:hidden">@@</td></tr></table>
    <table><tr><td style="max-width:0">@@</td></tr></table>
    <table><tr><td style="width:0;overflow:hidden">@@</td></tr></table>
    <table><tr><td style="max-width:300px;overflow:hidden">@@</td></tr></table>
    <table><tr><td style="${SHUT};min-width:200px">@@</td></tr></table>
    <table><tr><td style="${SHUT};width:200px">@@</td></tr></table>
    <table><tr><td style="${SHUT};width:100%">@@</td></tr></table>
    <table><tr><td style="${SHUT};width:90%">@@</td><td>One two</td></tr></table>
    <table><tr><td>One</td><th style="${SHUT}">@@</th></tr></table>
    <table><tr><td style="${SHUT}"><table width="300"><tr><td>@@</td></tr></table></td></tr></table>
    <table width="600"><tr><td style="${SHUT}">@@</td></tr></table>
    <table style="min-width:600px"><tr><td style="${SHUT}">@@</td></tr></table>
    <table width="100%"><tr><td style="${SHUT}">@@</td><td>One</td></tr></table>
    <table width="100%"><tr><td style="${SHUT}">@@</td><td width="80">One</td></tr></table>
    <table width="100%"><tr><td style="${SHUT}">@@</td><td></td></tr></table>
    <table width="100%"><tr><td style="${SHUT};width:60%;white-space:nowrap;text-overflow:ellipsis">@@</td><td>One</td></tr></table>
    <table><tr><td style="${SHUT}">@@</td></tr><tr><td>A heading that is wide</td></tr></table>
    <table><thead><tr><th>A heading that is wide</th></tr></thead><tr><td style="${SHUT}">@@</td></tr></table>
    <table><tr><td style="${SHUT}">@@</td></tr><tr><td> </td></tr></table>
    <table><tr><td style="${SHUT}">@@</td></tr><tr><td width="300"></td></tr></table>
    <table><tr><td style="${SHUT}">@@</td></tr><tr><td><img width="300" height="9" src="${CLEAR_PIXEL}"></td></tr></table>
    <table><tr><td style="${SHUT}">@@</td></tr><tr><td style="${SHUT}">A heading that is wide</td></tr></table>
    <table><tr><td style="${SHUT}">@@</td><td>One</td></tr><tr><td></td><td>Two</td></tr></table>
    <table><tr><td></td><td style="${SHUT}">@@</td></tr><tr><td colspan="2">A heading that is wide enough for two</td></tr></table>
    <table><tr><td rowspan="2"></td><td>A heading that is wide</td></tr><tr><td style="${SHUT}">@@</td></tr></table>
    <table><col width="300"><tr><td style="${SHUT}">@@</td></tr></table>
    <table><caption>Unbreakable_caption_of_some_width</caption><tr><td style="${SHUT}">@@</td></tr></table>
    <table style="table-layout:fixed;width:600px"><tr><td style="width:0;overflow:hidden;padding:0">@@</td><td>One</td></tr></table>
    <table style="table-layout:fixed;width:600px"><tr><td style="width:0;overflow:hidden;padding:0">@@</td></tr></table>
    <table style="table-layout:fixed;width:600px"><tr><td style="${SHUT}">@@</td><td>One</td></tr></table>
    <table style="table-layout:fixed;width:600px"><tr><td></td><td></td></tr><tr><td style="width:0;overflow:hidden">@@</td><td>One</td></tr></table>
    <table style="table-layout:fixed;width:600px"><tr><td width="0" style="padding:0"></td><td></td></tr><tr><td style="overflow:hidden;padding:0">@@</td><td>One</td></tr></table>
    <table style="table-layout:fixed"><tr><td style="width:0;overflow:hidden">@@</td><td>One</td></tr></table>
    <table style="table-layout:fixed;width:600px"><tr><td width="90"></td><td style="width:0;overflow:hidden">@@</td></tr></table>
    <table style="table-layout:fixed;width:0"><colgroup><col width="100"><col width="200"></colgroup><tr><td>One</td><td style="overflow:hidden;padding:2px 3px">@@</td></tr></table>
    <table style="table-layout:fixed;width:0"><tr><td style="overflow:hidden;width:200px">@@</td></tr></table>
    <table style="table-layout:fixed;width:0"><tr><td style="overflow:hidden">@@</td><td width="200">One</td></tr></table>
    <table style="table-layout:fixed;width:0;overflow:hidden" cellspacing="0"><tr><td>@@</td></tr></table>
    <div style="display:table-cell;${SHUT}">@@</div>
    <div style="display:table;width:100%"><div style="display:table-cell;${SHUT}">@@</div></div>
    <div style="display:grid"><table><tr><td style="${SHUT}">@@</td></tr></table></div>
    <style>td{max-inline-size:0;overflow-x:hidden}</style><table><tr><td>@@</td></tr></table>`),
  float: lines(`
    <div style="${DARK}"><span style="float:right;color:#fff">@@</span></div>
    <div style="${DARK}"><table align="left"><tr><td style="color:#fff">@@</td></tr></table></div>
    <div style="${DARK}"><div><div>${FLOAT}</div></div></div>
    <div style="${DARK}"><div style="background:#222">${FLOAT}</div></div>
    <div style="${DARK}"><p>One</p>${FLOAT}</div>
    <div style="${DARK}">One<br>${FLOAT}</div>
    <div style="${DARK}">One ${FLOAT}</div>
    <div style="${DARK}">${FLOAT}One</div>
    <div style="${DARK}">${FLOAT}&nbsp;</div>
    <div style="${DARK}">${FLOAT} <div></div> </div>
    <div style="${DARK}">${FLOAT}<div style="height:1px"></div></div>
    <div style="${DARK}">${FLOAT}<div style="height:40px"></div></div>
    <div style="${DARK}">${FLOAT}<div style="float:right">One</div></div>
    <div style="${DARK}">${FLOAT}<div style="clear:both"></div></div>
    <div style="${DARK}">${FLOAT}<div style="clear:right"></div></div>
    <div style="${DARK}">${FLOAT}<hr><hr></div>
    <div style="${DARK}">${FLOAT}<br clear="all"></div>
    <div style="${DARK}">${FLOAT}<img src="${CLEAR_PIXEL}" width="40" height="40"></div>
    <div style="${DARK}"><div style="clear:both"></div>${FLOAT}</div>
    <div style="${DARK}">${FLOAT}</div><div style="clear:both"></div>
    <div style="${DARK}"><div>${FLOAT}</div><div style="clear:left"></div></div>
    <style>.g:after{content:"";display:table;clear:both}</style><div class="g" style="${DARK}">${FLOAT}</div>
    <style>.g::after{content:"";clear:both}</style><div class="g" style="${DARK}">${FLOAT}</div>
    <div style="${DARK};overflow:hidden">${FLOAT}</div>
    <div style="${DARK};overflow:auto">${FLOAT}</div>
    <div style="${DARK};display:flow-root">${FLOAT}</div>
    <div style="${DARK};display:flex">${FLOAT}</div>
    <div style="${DARK};display:inline-block">${FLOAT}</div>
    <div style="${DARK};float:left">${FLOAT}</div>
    <div style="${DARK};position:absolute">${FLOAT}</div>
    <div style="${DARK};position:relative">${FLOAT}</div>
    <div style="${DARK};contain:layout">${FLOAT}</div>
    <div style="${DARK};height:40px">${FLOAT}</div>
    <div style="${DARK};min-height:40px">${FLOAT}</div>
    <div style="${DARK};padding:20px">${FLOAT}</div>
    <div style="${DARK};padding-top:20px">${FLOAT}</div>
    <div style="display:flex"><div style="${DARK}">${FLOAT}</div></div>
    <span style="${DARK}">${FLOAT}</span>
    <ul><li style="${DARK}">${FLOAT}</li></ul>
    <fieldset style="${DARK}">${FLOAT}</fieldset>
    <table><tr><td bgcolor="#000000">${FLOAT}</td></tr></table>
    <table bgcolor="#000000"><tr><td><div style="background:#111">${FLOAT}</div></td></tr></table>
    <body bgcolor="#000000">${FLOAT}
    <div style="${DARK}"><div style="float:left">@@</div></div>
    <div style="${DARK}"><div style="float:left;color:#fff;background:#06c">@@</div></div>
    <div style="${DARK}"><div style="float:left;color:#fff;background:#00000003">@@</div></div>
    <div style="${DARK}">${FLOAT}</div><div style="${DARK};height:40px"></div>
    <div style="${DARK}">${FLOAT}</div><div style="${DARK};height:40px;clear:both"></div>
    ${FLOAT}<div style="${DARK}">One</div>
    <div style="${DARK}"><div style="float:left;color:#fff;padding-top:90px">@@</div>One</div>`),
};
