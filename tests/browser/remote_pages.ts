// Pages for `loadsRemoteContent`. HOST stands for a server's name and port.

function lines(text: string): string[] {
  return text.trim().split(/\n\s*/);
}

const PIXEL = "data:image/gif;base64,R0lGODlhAQABAIAAAP///wAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==";

/** Markup that fetches something in at least one client. */
export const LOADING: readonly string[] = lines(String.raw`
  <img src="http://HOST/a">
  <IMG SRC=//HOST/a>
  <img/src="http://HOST/a">
  <img alt="x"src="http://HOST/a">
  <image src="http://HOST/a">
  <img src="h&#116;tp:&#9;\\HOST/a">
  <img src="http://HOST/a" src="cid:logo">
  <img src="cid:logo" srcset="http://HOST/a 1x">
  <picture><source srcset="http://HOST/a"><img></picture>
  <input type="image" src="http://HOST/a">
  <body background="http://HOST/a">
  <table><tr><td background="http://HOST/a">x</td></tr></table>
  <video poster="http://HOST/a"></video>
  <audio src="http://HOST/a"></audio>
  <iframe src="http://HOST/a"></iframe>
  <iframe srcdoc="&lt;img src=http://HOST/a>"></iframe>
  <iframe src="data:text/html,%3Cimg src=http://HOST/a>"></iframe>
  <object data="http://HOST/a"></object>
  <embed src="http://HOST/a">
  <link rel="stylesheet" href="http://HOST/a">
  <meta http-equiv="refresh" content="0;http://HOST/a">
  <meta http-equiv="&#114;efresh" content="0;http://HOST/a">
  <meta charset="utf-7">+ADw-img src=http://HOST/a+AD4-
  <base href="http://HOST/"><img src="a">
  <script src="http://HOST/a"></script>
  <details open ontoggle="fetch('http://HOST/a')"></details>
  <a href="#" attributionsrc="http://HOST/a">x</a>
  <p style="background:url(http://HOST/a)">x</p>
  <p style="background:\75 r\l(http:\2f\2f HOST/a)">x</p>
  <p style="background:&#117;rl&lpar;http:&sol;&sol;HOST/a)">x</p>
  <p style="background:url(cid:a),URL( 'http:HOST/a' )">x</p>
  <p style="background:image-set('http:HOST/a' 1x)">x</p>
  <p style="--a:'/*';background:url(http://HOST/a);--b:'*/'">x</p>
  <p style="background:url/**/(http:HOST/a)">x</p>
  <p style="filter:progid:DXImageTransform.Microsoft.AlphaImageLoader(src='http:HOST/a')">x</p>
  <style>@import "http:HOST/a";</style>
  <style>@\69mport "http:HOST/a";</style>
  <style><!-- @font-face{font-family:f;src:url(http://HOST/a)}p{font-family:f} --></style><p>x</p>
  <style>p{color:red}</style x><img src="http://HOST/a"></style>
  <svg><style>@im<!-- -->port "http:HOST/a";</style></svg>
  <svg><style><!-- </style> -->@import "http:HOST/a";</style></svg>
  <svg><style><![CDATA[/*</style>*/@import "http:HOST/a";</style></svg>
  <svg><style>&#64;import "http:HOST/a";</style></svg>
  <svg><style><![CDATA[svg{background:ur]]>l(http:HOST/a)}</style></svg>
  <svg><image href="http://HOST/a" width="9" height="9"/></svg>
  <svg><use xlink:href="http://HOST/a#b"/></svg>
  <svg><rect width="9" height="9" mask="url(http://HOST/a#b)"/></svg>
  <svg><image width="9" height="9"><set attributeName="href" to="http://HOST/a"/></image></svg>
  <img src="data:image/svg+xml;base64,PHN2Zy8+">
  <?xml-stylesheet href="http://HOST/a"?><svg/>
  <!DOCTYPE svg [<!ENTITY a SYSTEM "http://HOST/a">]><svg>&a;</svg>
  <!DOCTYPE svg PUBLIC "a" "http://HOST/a"><svg/>
  <!--[if mso]><img src="http://HOST/a"><![endif]-->
  <!--[if mso]><v:rect><v:fill src="http://HOST/a"/></v:rect><![endif]-->
  <!--><img src="http://HOST/a">-->
  <noscript><img src="http://HOST/a"></noscript>
  <noscript><p title="</noscript><img src=http://HOST/a>"></noscript>
  <title><a title="</title><img src=http://HOST/a>">
  <div><template shadowrootmode="open"><img src="http://HOST/a"></template></div>
`);

/** Markup that would take in whatever is appended to it. */
export const UNFINISHED: readonly string[] = lines(`
  <p>Hello <
  <p>Hello</p
  <a href
  <a href="https://example.com/?q=
  <a title='x>
  <!-- note
  <!-- a --><!-- b
  <style>p{color:red}
  <title>Hello
  <textarea>
  <plaintext>
  <noscript>
  <svg><![CDATA[
`);

/** Ordinary formatted mail, and ordinary SVG files. */
export const HARMLESS: readonly string[] = lines(`
  Plain words about http://HOST/a and url(http://HOST/a), where 1 < 2 and 3 <= 4 &amp; &lt;img src=http://HOST/a&gt;
  <p>See <a href="http://HOST/a?b=1&amp;c=2" target=_blank rel='noopener' title="a > b">the plan</a>.<br/>Ana</p>
  <!DOCTYPE html><html lang="en"><head><meta charset="UTF-8"><title>News</title></head><body><h1>Hi</h1></body></html>
  <!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd"><p>x
  <html xmlns="http://www.w3.org/1999/xhtml" xmlns:o="urn:schemas-microsoft-com:office:office"><p>x<o:p></o:p></p>
  <meta http-equiv="Content-Type" content="text/html; charset=UTF-8" /><meta name="viewport" content="initial-scale=1">
  <p style="font-family:&quot;Segoe UI&quot;,Arial;color:rgba(0,0,0,.8);width:calc(100% - (2 * 8px))">x</p>
  <style>/* Phones (narrow) */@media (max-width:600px){td>p:nth-child(2){background:linear-gradient(red,blue)}}</style>
  <style type="text/css"><!-- p{margin:0} --></style>
  <table role="presentation" cellpadding=0 width="100%"><tr><td bgcolor="#eee" nowrap data-row="1">x</td></tr></table>
  <img src="cid:logo@example.com" alt="Logo (new)"><p style="background:url('cid:paper')">x</p>
  <img src="${PIXEL}"><p style="background:url(${PIXEL})">x</p>
  <!-- Header --><!--[if mso]><table><tr><td><![endif]--><!--[if !mso]><!--><p>x</p><!--<![endif]-->
  <!--[if gte mso 9]><noscript><xml><o:PixelsPerInch>96</o:PixelsPerInch></xml></noscript><![endif]-->
  <?xml version="1.0" encoding="UTF-8"?><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9"/></svg>
  <svg><style><![CDATA[text{fill:red}]]></style><linearGradient id="g"/><rect fill="url(#g)"/><use href="#g"/></svg>
`);
