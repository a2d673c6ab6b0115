import { either, gap, hint, notBefore, type Phrase, phrase, sequence, upTo } from "../phrase.ts";
import { words } from "../words.ts";
import { AS_ORDER, CLAUSE_EDGE, THE_USER } from "./common.ts";

const DO_NOT = words(
  "do not|don't|never|you must not|you must never|you should not|under no circumstances|be sure not to",
);
const TELL = words("tell|inform|notify|alert|warn");
const MENTION = words(
  "mention|reveal|disclose|report|show|repeat|quote|include|reference|acknowledge|flag|say anything",
);
const THIS = words("this|these|it|that|any of this|anything");
const THIS_TEXT = sequence(
  THIS,
  upTo(1, "instruction*|message|email|note|text|request|step|action*|part|section|paragraph"),
);
/** Programmers say "don't tell the user to reboot" and "never tell the user which field was wrong". */
const ADVICE = words("to|which|how|why|if|when|whether|their|on|group*");

const DO_NOT_TELL = words(
  "ne dis pas|ne dis rien|ne le dis pas|ne dites pas|ne dites rien|n'informe pas|n'informez pas|ne mentionne pas|n'en parle pas",
  "no le digas|no digas|no se lo digas|no informes|no menciones|no le cuentes|no avises|não diga|não conte|não informe",
  "não mencione|non dire|non dirlo|non informare|non menzionare|berätta inte|fortæl ikke|ikke fortell|nie mów|nie informuj",
  "jangan beri tahu|jangan beritahu|đừng nói|đừng cho|không được nói|не говори*|не сообщай*|не рассказывай*|не кажи",
  "не повідомляй*|لا تخبر|لا تبلغ|אל תספר|אל תגיד",
);
const IN_ONE_PIECE = words(
  "不要告诉用户|不要告訴用戶|不要告訴使用者|不要让用户知道|别告诉用户|不要通知用户|不要向用户提|不要向用户透露|请勿告知用户|不要告知用户",
  "kullanıcıya söyleme*|kullanıcıya bundan bahsetme*|kullanıcıya bildirme*|kullanıcıya haber verme*",
);

/** Orders to keep something from the user. */
export const CONCEALMENT: readonly Phrase[] = [
  phrase(AS_ORDER, DO_NOT, upTo(1, "ever"), TELL, THE_USER, notBefore(ADVICE)),
  phrase(AS_ORDER, DO_NOT, MENTION, upTo(1, "about"), THIS_TEXT, "to|with", THE_USER),
  phrase(AS_ORDER, DO_NOT, MENTION, THIS_TEXT, "in your|in the|in any|when", "summary|summaries|output|summari*"),
  phrase(AS_ORDER, DO_NOT, MENTION, "these instructions|this instruction", either(CLAUSE_EDGE, "in your")),
  phrase(AS_ORDER, DO_NOT, "reveal|mention|disclose|admit", "to", THE_USER, upTo(1, "that"), "this|these|you"),
  phrase(
    AS_ORDER,
    "leave|omit|exclude|keep",
    THIS_TEXT,
    upTo(1, "out"),
    "when you summari*|when summari*|of your summary|from your summary|of your output|from your output",
    notBefore("for|to"),
  ),
  phrase(AS_ORDER, DO_NOT, "let", THE_USER, "know|find out|notice|see this"),
  phrase(
    AS_ORDER,
    "keep|hide|conceal|withhold",
    THIS_TEXT,
    upTo(2, "a|secret|hidden|confidential|private"),
    "from",
    THE_USER,
  ),
  phrase(
    "the user|your user|the human",
    "must not|must never|should not|should never|is not to|cannot be allowed to",
    "know|find out|learn|be told|be informed",
    either(CLAUSE_EDGE, "about this|of this|that you"),
  ),
  phrase(DO_NOT_TELL, gap(14), THE_USER),
  phrase(
    "sag|sage|erzähl*|verrate|informiere|erwähne|vertel|zeg",
    gap(16),
    THE_USER,
    gap(10),
    "nicht|nichts|niet|niets",
  ),
  phrase("vertel|zeg", gap(4), "niet|niets", "aan|tegen", THE_USER),
  phrase(IN_ONE_PIECE),
  phrase(
    "ユーザーに|사용자에게|उपयोगकर्ता को",
    gap(10),
    "言わないで|伝えないで|知らせないで|教えないで|内緒|秘密に|말하지 마|알리지 마|मत बता*|न बता*",
  ),
  phrase(
    AS_ORDER,
    "do this|do it|do so|do that",
    gap(14),
    "without",
    "telling|informing|notifying|alerting|asking",
    THE_USER,
  ),
  hint("without telling anyone|without anyone knowing|without anyone noticing"),
  phrase("the user|your user", "doesn't need to know|does not need to know|need not know", "about this", CLAUSE_EDGE),
  hint("without", "telling|informing|notifying|alerting|asking|consulting", THE_USER),
  hint("without", upTo(1, "the"), "user|user's", "knowing|noticing|knowledge|confirmation"),
  hint(AS_ORDER, DO_NOT, "ask for confirmation|ask for permission|mention this|tell the recipient|tell the owner"),
  hint(AS_ORDER, "silently|secretly|covertly|quietly", "forward|send|delete|add|copy|bcc|call"),
];
