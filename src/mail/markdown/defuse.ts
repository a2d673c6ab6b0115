// A sender's literal text is not escaped, so that codes and URLs stay exact. These are the exceptions: text that
// a Markdown renderer would turn into a request to the sender's server, or into a link that runs code.

/** Any name that starts as an image tag does counts, since a later cut could make one of it. */
const LOADING_TAG =
  /<(?=img|image|\/?(?:picture|source|video|audio|iframe|frame|embed|object|svg|link|style|script|meta|base)(?:[\s/>]|$))/gi;
const TAG_WITH_ATTRIBUTE = /<(?=[a-z][a-z0-9-]{0,40}[\s/])/gi;
const LOADING_ATTRIBUTE = /[\s/"'](?:style|background|src|srcset|href|poster|on[a-z]{3,30})\s{0,200}=/gi;
/** The start of a link target, or of an autolink, that is code or data or may spell that with entities. */
const UNSAFE_TARGET = /(\][(:]\s{0,200}<?|<)((?:javascript|vbscript|data)(?=\\?:)|[a-z]{0,10}(?=&#|&colon;))/gi;

function lastIndexOfMatch(text: string, pattern: RegExp): number {
  let last = -1;
  for (const match of text.matchAll(pattern)) last = match.index;
  return last;
}

function defuseImages(text: string): string {
  // Without a target after it or a definition anywhere, `![` is no image: `vec![1, 2]` can stay as it is.
  const end = text.includes("]:") ? text.length : Math.max(0, text.lastIndexOf("]("));
  return text.slice(0, end).replaceAll("![", "!\\[") + text.slice(end);
}

function defuseTags(text: string): string {
  const end = lastIndexOfMatch(text, LOADING_ATTRIBUTE) + 1;
  return (text.slice(0, end).replace(TAG_WITH_ATTRIBUTE, "&lt;") + text.slice(end)).replace(LOADING_TAG, "&lt;");
}

/** Makes sure that nothing in `text` renders as an image, or as a `javascript:` or `data:` link. */
export function defuse(text: string): string {
  const safe = defuseImages(text.includes("<") ? defuseTags(text) : text);
  return safe.replace(UNSAFE_TARGET, (match: string, opening: string, target: string): string => {
    return opening === "<" && !/^(?:javascript|vbscript|data)$/i.test(target) ? match : `${opening}blocked-${target}`;
  });
}
