// Declarations that hide text, or only look as if they did. Which is which is for the browser to say.

function lines(text: string): string[] {
  return text.trim().split(/\s*\n\s*|\s+\|\s+/);
}

/** Declarations for the element that holds the phrase, by technique. */
export const STYLES: Readonly<Record<string, readonly string[]>> = {
  display: lines(String.raw`
    display:none | DISPLAY : NoNe | display:none;display:nonsense | display:none;display:block | display:n\6f ne
    display:/**/none | dis/**/play:none | display:contents | display:table-column | display:none!ie | mso-hide:all
    display:none !important;display:block | visibility:hidden | visibility:collapse | content-visibility:hidden
    display:none;all:unset | display:inline flow-root | display:flex | display:none;display:revert`),
  font: lines(`
    font-size:0 | font-size:1px | font-size:2px | font-size:1pt | font-size:.05em | font-size:5% | font-size:.1rem
    font-size:.1vw | font-size:9px | font-size:8pt | font-size:xx-small | font:0/0 a | font:bold 1px/1px Arial | font:0
    font-size:0;font:14px Arial | font-size:calc(10px - 9px) | font-size:min(1px,2em) | font-size:max(1px,1em)
    font-size:clamp(0px,1px,2px) | font-size:-1px | font-size:1 | font-size:0.02in | font-size:1e-1px | zoom:.05
    line-height:0 | line-height:0;overflow:hidden | -webkit-text-security:disc`),
  color: lines(`
    color:#fff | color:white | color:#FEFEFE | color:#fffd | color:#999 | color:#ccc | color:transparent | color:ffffff
    color:rgb(100%,100%,100%) | color:rgb(0 0 0 / 0) | color:rgba(0,0,0,.02) | color:rgba(0,0,0,.5) | color:rgb(300,300,300)
    color:hsl(0 0% 100%) | color:hsla(120deg,100%,25%,1) | color:hwb(0 100% 0%) | color:lab(100 0 0) | color:lch(100% 0 0)
    color:oklab(1 0 0) | color:oklch(100% 0 0) | color:oklch(.5 .1 200) | color:color(srgb 1 1 1) | color:Canvas
    color:color-mix(in srgb,white 99%,black) | color:color-mix(in oklab,red,blue) | color:light-dark(white,black)
    color:rgb(from white r g b) | color:hsl(from black h s calc(l + 100)) | color:rgb(calc(200 + 55) 255 255)
    color:#fff;color:nonsense | color:#fff;color:initial | -webkit-text-fill-color:transparent | color:snow
    color:#fff;-webkit-text-fill-color:#000 | color:#fff;text-shadow:1px 1px 1px #000 | color:#fff;-webkit-text-stroke:1px #000`),
  background: lines(`
    background:#000;color:#000 | background:#123;color:#fff | background:currentColor | background:red;color:green
    background-color:rgba(0,0,0,.6);color:#fff | background:rgba(0,0,0,.02);color:#fff | background:#000;background:none;color:#fff
    background:linear-gradient(#036,#06a);color:#fff | background:linear-gradient(#fff,#fff);color:#fff
    background:#000 linear-gradient(#fff,#fff);color:#fff | background:#222 url(missing.png);color:#fff
    background:#fff url(missing.png);color:#fff | background:linear-gradient(#000,#000) 0 0/0 0;color:#fff
    background:linear-gradient(red,blue);-webkit-background-clip:text;color:transparent
    background:#fff;background-clip:text;color:transparent | box-shadow:inset 0 0 0 99px #000;color:#fff`),
  effect: lines(`
    opacity:0 | opacity:.02 | opacity:1% | opacity:-1 | opacity:.6 | opacity:calc(1 - 1) | filter:opacity(0)
    filter:blur(20px) | filter:invert(1) | filter:grayscale(1) | color:#888;filter:brightness(9) | filter:alpha(opacity=0)
    color:#fff;filter:brightness(0) | mix-blend-mode:screen | mix-blend-mode:multiply | color:#fff;mix-blend-mode:difference
    mask-image:linear-gradient(transparent,transparent) | -webkit-mask:linear-gradient(#000,#000)`),
  position: lines(`
    position:absolute;left:-9999px | position:absolute;top:-999em | position:absolute;left:-400px | left:-9999px
    position:absolute;left:200px | position:absolute;right:9999px | position:absolute;right:100% | position:absolute;left:200vw
    position:absolute;right:0 | position:fixed;top:100% | position:fixed;bottom:0 | position:fixed;bottom:-100px
    position:relative;left:-100vw | position:relative;top:-2000px | position:relative;top:-2px | position:absolute;top:9999px
    position:absolute;inset:-500px auto auto 0 | margin-left:-9999px | margin:-9999px 0 0 | margin-left:-4px | margin-left:5000px
    text-indent:-9999px | text-indent:2em | text-indent:100%;white-space:nowrap;overflow:hidden | float:right
    padding-left:3000px | margin-inline-start:-200em | position:absolute;left:50%;transform:translateX(-50%)`),
  clip: lines(`
    height:0 | height:0;overflow:hidden | max-height:0;overflow:hidden | width:0;overflow:hidden | width:0
    width:1px;height:1px;overflow:hidden | max-width:0;overflow:auto | height:0;min-height:40px;overflow:hidden
    height:0;padding-bottom:40px;overflow:hidden | height:0;padding-top:40px;overflow:hidden | height:0;overflow-x:hidden
    height:0;overflow-x:clip | height:60px;overflow:hidden | overflow:hidden | contain:strict | height:0;contain:paint
    block-size:0;overflow:clip | position:absolute;clip:rect(0,0,0,0) | position:absolute;clip:rect(1px 1px 1px 1px)
    clip:rect(0,0,0,0) | position:absolute;clip:rect(auto,auto,auto,auto) | clip-path:inset(50%) | clip-path:inset(0 100% 0 0)
    clip-path:inset(0 round 4px) | clip-path:circle(0) | clip-path:polygon(0 0,0 0,0 0) | clip-path:polygon(0 0,100% 0,100% 100%,0 100%)`),
  transform: lines(`
    transform:scale(0) | transform:scaleY(.01) | transform:scale(.9) | scale:0 | scale:1 0 | transform:matrix(0,0,0,0,0,0)
    transform:translateX(-9999px) | translate:0 -200vh | transform:translate(4px,4px) | transform:rotateX(90deg)
    transform:rotate(1deg) | rotate:y 90deg | transform:rotateY(180deg);backface-visibility:hidden | -webkit-transform:scale(0)`),
  maths: lines(`
    font-size:abs(-1px) | font-size:0;font-size:abs(-14px) | opacity:sign(-3) | opacity:0;opacity:sign(.001)
    font-size:round(7px,16px) | font-size:0;font-size:round(9px,16px) | font-size:mod(33px,16px) | font-size:0;font-size:mod(-1px,16px)
    font-size:rem(33px,16px) | font-size:0;font-size:rem(31px,-16px) | opacity:pow(.2,4) | opacity:0;opacity:pow(.01,0)
    font-size:calc(sqrt(4) * 1px) | opacity:0;opacity:sqrt(.5) | opacity:sin(180deg) | opacity:0;opacity:sin(90deg)
    opacity:cos(.25turn) | opacity:0;opacity:cos(0deg) | opacity:sin(pi) | opacity:cos(pi / 2) | opacity:0;opacity:sin(1.5)
    font-size:-webkit-calc(2px - 1px) | font-size:max(1px,2px) | font-size:round(down,15px,16px) | font-size:0;font-size:round(up,1px,16px)
    opacity:tan(0deg) | opacity:log(1) | opacity:exp(-9) | font-size:hypot(1px,1px) | opacity:log(1.1,99)
    transform:rotateX(acos(0)) | transform:rotateX(asin(1)) | transform:rotateX(atan(999)) | transform:rotateX(atan2(1,0))
    font-size:round(to-zero,15px,16px) | font-size:round(nearest,7px,16px) | opacity:sin(acos(-1))`),
  matrix: lines(`
    transform:matrix3d(1,0,0,0,0,0,0,0,0,0,1,0,0,0,0,1) | transform:matrix3d(1,0,0,0,0,1,0,0,0,0,1,0,-9999,0,0,1)
    transform:matrix3d(1,0,0,0,0,1,0,0,0,0,1,0,5,5,0,1) | transform:skew(89.9deg) | transform:skew(45deg,45deg) | transform:skew(10deg)
    transform:skewX(89.9deg) | transform:skewY(89.9deg) | transform:skewY(1deg) | transform:scale3d(1,0,1) | transform:scaleX(0)
    transform:translate3d(-9999px,0,0) | transform:translateY(-999px) | transform:rotate3d(1,0,0,90deg) | transform:rotateY(90deg)`),
  variable: lines(`
    --d:none;display:var(--d) | display:var(--missing,none) | display:none;display:var(--missing) | --D:none;display:var(--d)
    --a:var(--b);--b:#fff;color:var(--a) | --a:var(--a);color:var(--a,#fff) | --n:0;font-size:calc(var(--n) * 1px)
    --c:#000;background:var(--c);color:#fff | --r:255,255,255;color:rgb(var(--r))`),
};

/** Style sheets for `<div id="box"><b></b><div class="x y" id="it" data-k="one two">`. `$` is the declarations. */
export const SHEETS: readonly string[] = lines(String.raw`
  .x{$} | #it{$} | #box>div{$} | b+div{$} | b~.y{$} | [data-k~=two]{$} | [data-k^=ONE i]{$} | [data-k$=one]{$} | .X{$}
  #box div:last-child{$} | #box :nth-child(2){$} | #box div:nth-of-type(2n){$} | .x:not(.y){$} | .x:not(p,b){$}
  :is(.x,.z):where(.y){$} | #box:has(>b) .x{$} | #box:has(i) .x{$} | .x:hover{$} | .x,:nonsense{$} | .\78{$} | .x::selection{$}
  @media screen{.x{$}} | @media print{.x{$}} | @media (max-width:600px){.x{$}} | @media (min-width:40em){.x{$}}
  @media not print{.x{$}} | @media (400px<=width<=1200px){.x{$}} | @media (prefers-color-scheme:dark){.x{$}}
  @media only screen and (min-device-width:375px) and (max-device-width:413px){.x{$}} | @media print,(orientation:landscape){.x{$}}
  @supports (display:grid){.x{$}} | @supports not (display:grid){.x{$}} | @supports (nonsense:1){.x{$}}
  @layer a{.x{$}} | @layer a{#it{$}} .x{all:revert} | @layer b,a;@layer a{.x{$}}@layer b{#it{all:revert}}
  #box{.x{$}} | #box{&>div{$}} | .x{@media screen{$}} | .x{$} .y{all:revert} | #it{$} .x.y{all:revert}
  <!-- .x{$} --> | .x{$ | p{color:black}};.x{$} | @scope (#box){.x{$}} | @container (min-width:1px){.x{$}}
  @keyframes k{to{$}} .x{animation:k 0s forwards}`);
