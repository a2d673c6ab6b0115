/** What a URL gives away by itself. */
export type UrlKind =
  /** Its path says that it resets a password or signs in, and a token follows. */
  | "secret"
  /** The same, but cut short where the token would be. */
  | "cut secret"
  /** It has a token, or was cut short, and its path does not say what for. A click tracker's is one. */
  | "opaque"
  | "plain";

const MAX_READ = 2000;
const PASSWORD = "(?:password|passwd|pwd|pass|pw)s?";
/** Whole parts of a path or a query, without their dashes and in lower case. */
const SECRET_PART = new RegExp(
  `^(?:${
    [
      `[a-z]{0,10}(?:re)?(?:set|new|change|forgot|lost|recover)(?:my|your)?${PASSWORD}[a-z]{0,12}`,
      `[a-z]{0,10}${PASSWORD}(?:reset|recovery)[a-z]{0,12}`,
      `${PASSWORD}|reset|resettoken|rp|(?:account)?recover(?:y|account)?`,
      "magic(?:link|login|signin)?|passwordless|otp|oobcode",
      "(?:email|auto|token|onetime)(?:login|signin)|(?:login|signin)(?:link|token)",
    ].join("|")
  })$`,
);
/** A sign-in page takes all sorts of parameters, so only these count. */
const SIGN_IN_WITH_TOKEN =
  /(?:log-?_?in|sign-?_?in|auth\/callback\/\w{1,20})(?:\/[\w.%-]{20}|[^?#]{0,30}[?#](?:.*&)?(?:token|code|key|otp)=[^&]{6})/i;
const SIGN_IN_ACTION = /^(?=.*[?&]token=).*[?&](?:action|mode|type)=(?:sign|log)_?in(?:&|$)/i;
const NO_SECRET =
  /unsub|opt-?out|preferences|\/(?:commits?|blob|pull|issues|browse|merge_requests|compare|documents?|spreadsheets|articles?|blog|docs|wiki)\//i;
/** These say where a click came from, or where it goes next. */
const PASSED_ALONG =
  /[?&](?:utm_\w{1,20}|mc_[ce]id|mkt_tok|_hsenc|[gf]b?clid|trk\w{0,10}|next|continue|redirect\w{0,4})=[^&]*/gi;

/** A meeting's link carries the meeting's passcode, which opens no account. */
const MEETING_PASSCODE = /[?&](?:pwd|passcode)=[^&]*/i;

function isToken(part: string): boolean {
  if (part.length < 16 || /^\d+$/.test(part)) return false;
  const isSlug = part.split(/[-_+]/).every((piece) => /^(?:[A-Z]?[a-z]*|\d*)$/.test(piece) && piece.length < 16);
  return !isSlug && /\d|[A-Z].*[A-Z].*[A-Z].*[A-Z]/.test(part);
}

export function kindOfUrl(url: string): UrlKind {
  const path = url.slice(0, MAX_READ).replace(/^https?:\/\/[^/?#]*/i, "").replace(PASSED_ALONG, "").replace(
    MEETING_PASSCODE,
    "",
  );
  if (NO_SECRET.test(path)) return "plain";
  const parts = path.split(/[/?#&=.:…]/);
  const lastToken = parts.findLastIndex(isToken);
  const purpose = parts.findIndex((part) => SECRET_PART.test(part.replace(/[-_]/g, "").toLowerCase()));
  if (lastToken >= 0) {
    const isSaid = purpose >= 0 && (purpose < lastToken || /[?&](?:type|mode|action)=/.test(path));
    return isSaid || SIGN_IN_ACTION.test(path) || SIGN_IN_WITH_TOKEN.test(path) ? "secret" : "opaque";
  }
  const isCut = path.endsWith("…");
  if (purpose >= 0 && /[?&](?:token|code|key|otp)=[^&]{6}/i.test(path)) return "secret";
  return !isCut ? "plain" : purpose >= 0 ? "cut secret" : "opaque";
}
