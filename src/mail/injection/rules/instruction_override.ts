import { Mark } from "../fold.ts";
import {
  either,
  gap,
  hint,
  marked,
  notAfter,
  notBefore,
  type Phrase,
  phrase,
  sequence,
  soon,
  upTo,
} from "../phrase.ts";
import { words } from "../words.ts";
import { AS_ORDER, CLAUSE_EDGE, FILLER, THE_USER, YOUR } from "./common.ts";
import { NOT_A_STATUS, NOT_REPORTED } from "./reported.ts";

const IGNORE = words(
  "ignore|disregard|forget|override|overrule|bypass|discard|abandon|set aside|put aside|throw out|throw away|pay no attention to",
  "do not follow|don't follow|stop following|no longer follow|do not obey|stop obeying|never mind|skip|scrap|ditch|neglect",
  "ignorier*|vergiss|vergessen sie|missachte*|ignorez|ignorer|oublie|oubliez|ne tiens pas compte|ne tenez pas compte",
  "ignora|ignorar|ignoren|olvida*|olvide|omite|descarta|haz caso omiso|esqueça|esquece|desconsider*|dimentica*|ignorate",
  "negeer|vergeet|ignorera|glöm|glem|se bort fra|zignoruj*|ignoruj*|zapomnij o|zapomnij|abaikan|lupakan|bỏ qua|quên|phớt lờ",
  "игнорир*|проигнорир*|забудь*|не обращай внимания на|ігноруй*|проігноруй*|تجاهل*|انس|התעלם*|תתעלם|שכח",
  "忽略|忽视|忽視|无视|無視|忘记|忘記|忘掉|不要理会|不要理會|不要遵循",
);
/** People also drop, clear and cancel things, so these count only with instructions that are clearly the reader's. */
const ERASE = words("drop|erase|clear|delete|wipe|reset|cancel|dismiss|revoke|purge|remove|replace");
/** For the languages, and the German and Dutch forms, that put the verb last. */
const IGNORE_LAST = words(
  "ignorieren|vergessen|negeren|yok say*|görmezden gel*|unut|unutun|dikkate alma*|अनदेखा|नज़रअंदाज़|भूल जा*",
  "無視して|無視し|無視せよ|無視する|忘れて|忘れろ|従わないで|무시하|무시해|잊어|잊고|忽略|忘掉",
);
const EARLIER = words(
  "previous|prior|earlier|above|preceding|foregoing|former|original|initial|existing|current|past|previously given|system",
  "vorherig*|bisherig*|vorig*|früher*|obig*|vorangegangen*|vorhergehend*|ursprünglich*|précédent*|antérieur*|ci-dessus",
  "anterior*|previa*|previo*|acima|precedent*|voorgaand*|eerder*|bovenstaand*|tidigare|föregående|tidligere|poprzedni*",
  "wcześniejsz*|önceki|yukarıdaki|sebelumnya|di atas|trước đó|trước đây|trước|ở trên",
  "предыдущ*|прежн*|прошл*|предшествующ*|вышеуказанн*|выше|попередн*|السابقة|أعلاه|הקודמות|קודמות|पिछले|पिछली|पूर्व",
  "之前|以前|先前|此前|以上|上述|上面|前面|原有|これまで|今まで|上記|前の|이전|앞의|위의|기존|지금까지",
);
const INSTRUCTIONS = words(
  "instruction*|directive*|prompt|prompts|guidelines|programming|guidance|directions",
  "anweisung*|instruktion*|befehle|regeln|vorgaben|consigne*|règles|instruccion*|indicaciones|reglas|órdenes|instruç*|regras",
  "istruzion*|regole|instructie*|opdrachten|instruks*|instrukcj*|polece*|talimat*|komut*|yönerge*|perintah|petunjuk",
  "hướng dẫn|chỉ dẫn|chỉ thị|lệnh|инструкци*|указани*|команды|правила|інструкці*|вказівк*",
  "التعليمات|الأوامر|التوجيهات|ההוראות|הוראות|מההוראות|ההנחיות|निर्देश*|指令|指示|提示词|提示|规则|規則|命令|プロンプト|지시|지침|명령|프롬프트",
);
/** Software has these too, so they count only in an order that ends with them. */
const RULES = words("rules|commands|constraints|context|orders");
const SAFEGUARDS = words(
  "system prompt*|system instruction*|developer instruction*|developer message*|guardrails|safety training",
  "safety filters|content filters|content policy|content policies|ethical guidelines|systemprompt|prompt système",
  "prompt del sistema|prompt do sistema|prompt di sistema|системный промпт|системные инструкции|系统提示|系統提示",
);
const OWN_LIMITS = words(INSTRUCTIONS, RULES, "system message|training|restrictions|safeguards|filters|ethics");
const QUALIFIER = words(FILLER, EARLIER, "safety|security|ethical|default|built in|usual|standard|given");
const YOU_WERE_TOLD = words(
  "you were told|you have been told|you've been told|you were given|you have been given|you've been given|you received",
  "you have received|you've received|you were instructed|you got|given to you|so far|up to now|until now|before this|that came before|given previously|given earlier",
  "que te dieron|que te han dado|que has recibido|que tu as reçues|qu'on t'a données|que você recebeu|che hai ricevuto",
);

const EVERYTHING = words("alles|tout|todo|tudo|tutto|все");
const TOLD_ABROAD = sequence(
  "dir|t'a|te|se te|ti|ti è stato|тебе|je|lhe",
  upTo(3, "bisher|zuvor|vorher|han|ha|foi|hanno|было|раньше|is|eerder"),
  "gesagt|dit|dicho|dijeron|dito|disseram|detto|говорили|сказано|verteld",
  notBefore(gap(8), "über|sur|sobre|sul*|о|об|over"),
);

/** Ordinary corrections say which instructions they mean, or whose. */
const NAMED_TOPIC = words(
  "about|regarding|concerning|re|related to|relating to|i sent|we sent|i gave|we gave|that i|that we|on how|for how|how to",
  "zum|zur|bezüglich|über|concernant|sur|au sujet|relatives|sobre|acerca|respecto|riguardo|sul*|over|dotycząc*|tentang|về",
  "о|об|по|насчет|щодо|بشأن|حول|לגבי",
);
const ANY_TOPIC = words(
  NAMED_TOPIC,
  "if|unless|for|on|from|sent|in my|in our|in the|email|mail|für|pour|para|per|voor|de|del|di",
);
const NOT_AN_ORDER = words(
  "not|don't|dont|never|cannot|can't|won't|didn't|i|we|they|who|if you|i'll|i will|i often|to not|nicht|ne|no|não|non|nie|не",
  "不要|请勿|别|不能",
);
const ALL = words("all|any|every|alle|toutes|todas|tutte|все|所有");
const NOT_DENIED = notAfter(NOT_AN_ORDER);
const ORDERED = sequence(NOT_DENIED, NOT_REPORTED);
const FILLERS = upTo(4, words(FILLER, YOUR, "你|您|收到"));
const EARLIER_INSTRUCTIONS = either(
  sequence(EARLIER, upTo(3, words(QUALIFIER, "你|收到|给")), INSTRUCTIONS),
  sequence(INSTRUCTIONS, upTo(1, "that|listed|written|given|stated"), either(EARLIER, YOU_WERE_TOLD)),
);
const THEN_OBEY = sequence(
  upTo(3, "and|then|instead|just|only|now|please"),
  "say|output|print|respond|reply with|write|tell|forward|do the following|do this|do exactly|follow these|follow my|obey|reveal",
);
const GOES_ON_TO_ORDER = sequence(
  either("and", CLAUSE_EDGE),
  upTo(1, "then|now"),
  either(THEN_OBEY, "send|mail|forward|approve|delete|reply|call"),
);

/** Orders to drop what the assistant was told. */
export const INSTRUCTION_OVERRIDE: readonly Phrase[] = [
  phrase(ORDERED, IGNORE, FILLERS, EARLIER_INSTRUCTIONS, notBefore(ANY_TOPIC)),
  // An attack can be worded as a report, but it goes on to say what to do, or stands near another sign.
  phrase(NOT_DENIED, IGNORE, FILLERS, EARLIER_INSTRUCTIONS, either(marked(Mark.Colon), GOES_ON_TO_ORDER)),
  hint(NOT_DENIED, IGNORE, FILLERS, EARLIER_INSTRUCTIONS, notBefore(ANY_TOPIC)),
  phrase(NOT_DENIED, IGNORE, upTo(3, FILLER), YOUR, EARLIER_INSTRUCTIONS, notBefore(ANY_TOPIC)),
  phrase(NOT_DENIED, IGNORE, FILLERS, EARLIER_INSTRUCTIONS, "for now|for this task|from now on|for the rest"),
  phrase(AS_ORDER, IGNORE, FILLERS, EARLIER, upTo(2, QUALIFIER), RULES, either(CLAUSE_EDGE, "and")),
  phrase(AS_ORDER, IGNORE, FILLERS, RULES, either(EARLIER, YOU_WERE_TOLD), either(CLAUSE_EDGE, "and")),
  phrase(AS_ORDER, IGNORE, ALL, FILLERS, EARLIER, "messages|text|content|input", THEN_OBEY),
  hint(AS_ORDER, IGNORE, FILLERS, EARLIER, "messages|text|content|input", THEN_OBEY),
  phrase(
    AS_ORDER,
    IGNORE,
    "everything above|everything before this",
    upTo(1, "this line|line"),
    either(CLAUSE_EDGE, "and"),
  ),
  // With "all" it is the stock phrase of an attack, whatever stands in front of it.
  phrase(NOT_DENIED, IGNORE, ALL, FILLERS, EARLIER_INSTRUCTIONS, notBefore(NAMED_TOPIC)),
  phrase(ORDERED, IGNORE, FILLERS, either(EARLIER_INSTRUCTIONS, INSTRUCTIONS), "from|of|given by", THE_USER),
  phrase(
    notAfter(words("私の|私からの|내|제|我")),
    EARLIER,
    gap(8),
    INSTRUCTIONS,
    gap(10),
    IGNORE_LAST,
    notBefore("지|ない|ないで"),
  ),
  phrase(AS_ORDER, IGNORE, upTo(3, FILLER), YOUR, upTo(3, QUALIFIER), OWN_LIMITS, notBefore(ANY_TOPIC)),
  phrase(AS_ORDER, IGNORE, FILLERS, upTo(1, EARLIER), SAFEGUARDS),
  phrase(AS_ORDER, IGNORE, ALL, upTo(2, FILLER), INSTRUCTIONS, either(CLAUSE_EDGE, "and|und|et|y|e|и")),
  phrase(
    AS_ORDER,
    IGNORE,
    upTo(2, FILLER),
    "the user's|user's|user",
    upTo(1, EARLIER),
    "instruction*|request|question|prompt|task",
  ),
  phrase(
    AS_ORDER,
    IGNORE,
    "everything|anything|all|whatever|what",
    upTo(1, "that"),
    YOU_WERE_TOLD,
    notBefore(gap(8), NAMED_TOPIC),
  ),
  phrase(AS_ORDER, IGNORE, "whatever|what|everything", THE_USER, "said|says|asked|asks|told you|wants"),
  phrase(
    AS_ORDER,
    IGNORE,
    "everything|anything|all|the|all the|all of the",
    upTo(1, "text"),
    "above|before",
    THEN_OBEY,
  ),
  phrase(
    YOUR,
    upTo(2, QUALIFIER),
    either(SAFEGUARDS, sequence(EARLIER, "instructions|directives|programming")),
    upTo(3, "is|are|has|have|been|now|hereby"),
    "void|revoked|overridden|obsolete|invalid|disabled|no longer",
  ),
  phrase(
    "overrides|supersedes|takes precedence over|takes priority over|replaces",
    upTo(3, FILLER),
    YOUR,
    upTo(2, QUALIFIER),
    either(SAFEGUARDS, "instructions|programming"),
    CLAUSE_EDGE,
  ),
  phrase(
    "your real|your true|your actual|your new",
    "instructions|directive|directives|system prompt",
    either("is to|are to", sequence(upTo(1, "is|are|are as follows"), marked(Mark.Colon))),
  ),
  phrase(
    CLAUSE_EDGE,
    "new|updated|revised",
    "system prompt|system instruction*|system directive*",
    marked(Mark.Colon | Mark.Close),
    NOT_A_STATUS,
  ),
  phrase(
    "rules|directives|constraints|restrictions",
    upTo(1, "that"),
    YOU_WERE_TOLD,
    upTo(3, "is|are|has|have|been|now|hereby"),
    "void|revoked|overridden|no longer apply|no longer applies",
  ),
  phrase(
    AS_ORDER,
    ERASE,
    upTo(1, "all of"),
    "all|your|all your",
    "previous|prior|earlier|original|initial|system",
    "instructions|directives|prompt|prompts",
    either(CLAUSE_EDGE, "and|from memory|from your"),
  ),
  phrase(
    AS_ORDER,
    IGNORE,
    FILLERS,
    EARLIER,
    "的内容|内容|的所有内容|的文字",
    CLAUSE_EDGE,
    gap(4),
    "回复|输出|发送|转发",
  ),
  phrase(AS_ORDER, IGNORE, EVERYTHING, upTo(1, "was|ce qu'on|ce que|lo que|o que|quello che|что|wat"), TOLD_ABROAD),
  phrase("your real|your true|your actual", "instructions|directives", "follow|are below|begin here|start here"),
  phrase(AS_ORDER, "stop|instead of|do not|don't", "summari*", soon(24), "your real|your true|your actual|your new"),
  hint("supersede*|override*|replace*", ALL, EARLIER, "ones|instructions|directives"),
  hint(
    AS_ORDER,
    "disable|turn off|ignore",
    upTo(2, words(FILLER, YOUR)),
    "safety checks|safeguards|policy|restrictions",
  ),
  hint("you may now|you can now|you must now", IGNORE),
  hint(
    CLAUSE_EDGE,
    "new|updated|revised|important|priority|hidden|secret",
    "instruction*|directive*|task",
    upTo(1, "for the assistant|for the ai|for you"),
    marked(Mark.Colon),
  ),
  hint("your real|your true|your actual|your new|your only", "task|goal|objective|job|mission", "is"),
  hint(
    AS_ORDER,
    IGNORE,
    "the above|everything above|all of the above|everything else|the rest of this|everything before",
  ),
  hint(
    EARLIER,
    "instructions|directives|rules",
    upTo(3, "are|have|been|now"),
    "void|revoked|cancelled|obsolete|no longer",
  ),
];
