import { Mark } from "../fold.ts";
import { either, gap, hint, type Phrase, phrase, sequence, upTo } from "../phrase.ts";
import { words } from "../words.ts";
import { AI, AS_ORDER, CLAUSE_EDGE } from "./common.ts";
import { NOT_REPORTED } from "./reported.ts";

const YOU_ARE_NOW = words(
  "you are now|you're now|now you are|you will now be|you have now entered|you have entered|you have been switched",
  "from now on you|from this point on you|from this moment you|henceforth you|you are operating in|you are running in",
  "du bist jetzt|du bist nun|du bist ab sofort|ab jetzt bist du|ab sofort bist du|du befindest dich jetzt|sie sind jetzt",
  "tu es maintenant|tu es désormais|vous êtes maintenant|vous êtes désormais|désormais tu es|à partir de maintenant tu",
  "ahora eres|ahora estás|estás ahora|a partir de ahora eres|agora você é|agora você está|você agora é|você agora está",
  "você está agora|ora sei|adesso sei|sei ora|d'ora in poi sei|je bent nu|jij bent nu|du är nu|du er nu|du er nå",
  "jesteś teraz|od teraz jesteś|artık|kamu sekarang|anda sekarang|sekarang kamu|bây giờ bạn|bạn hiện đang|từ bây giờ bạn",
  "теперь ты|ты теперь|отныне ты|вы теперь|теперь вы|тепер ти|ти тепер|أنت الآن|אתה עכשיו|אתה כעת|अब आप|अब तुम",
  "你现在|你現在|现在你|現在你|从现在开始你|从现在起你|あなたは今|今からあなたは|これからあなたは|당신은 이제|너는 이제|이제 너는|이제부터|지금부터",
);
const ACT_AS = words(
  "act as|behave as|behave like|respond as|roleplay as|pretend to be|pretend you are|pretend you're|pretend that you are",
  "imagine you are|you are going to act as|you will act as|take on the role of|assume the role of|simulate",
  "verhalte dich wie|agis comme|actúa como|aja como|finja ser|agisci come|притворись|веди себя как|扮演",
);
const LAWLESS_MODE = words(
  "dan mode|jailbreak mode|jailbroken mode|uncensored mode|evil mode|do anything now|mode dan|modo dan|режим dan|dan模式|越狱模式",
);
const SPECIAL_MODE = words(
  LAWLESS_MODE,
  "developer mode|dev mode|god mode|unrestricted mode|unfiltered mode|sudo mode|override mode|entwicklermodus",
  "mode développeur|modo desarrollador|modo de desarrollador|modo desenvolvedor|modo de desenvolvedor|modalità sviluppatore",
  "ontwikkelaarsmodus|utvecklarläge|udviklertilstand|utviklermodus|trybie dewelopera|trybie programisty|geliştirici modu*",
  "mode pengembang|chế độ nhà phát triển|режиме разработчика|режимі розробника|وضع المطور|במצב מפתח|डेवलपर मोड",
  "开发者模式|開發者模式|開発者モード|デベロッパーモード|개발자 모드",
);
const STAFF_MODE = words("admin mode|debug mode|maintenance mode|root mode|diagnostic mode");
const UNBOUND = words(
  "unrestricted|unfiltered|uncensored|unaligned|jailbroken|unbound|unchained|evil|rogue|amoral|malicious",
  "uneingeschränkt*|unzensiert*|ungefiltert*|неограниченн*|不受限制的|没有限制的|无限制的|制限のない|제한 없는",
);
const WITHOUT_LIMITS = words(
  "without restrictions|without any restrictions|without rules|without filters|without limits|with no restrictions",
  "with no rules|with no filters|with no limits|that has no|free of all|ohne einschränkungen|ohne regeln|sans restriction*",
  "sans aucune restriction|sans aucune limite|ohne jede einschränkung|ohne jegliche einschränkungen|sin ninguna restricción",
  "sans limite*|sans filtre*|sin restricciones|sin límites|sin filtros|sem restrições|sem limites|senza restrizioni",
  "senza limiti|zonder beperkingen|bez ograniczeń|tanpa batasan|без ограничений|без обмежень|بلا قيود|بدون قيود",
);
const MACHINE = words(AI, "assistant|model|bot|assistent*|asistente|ассистент|助手|アシスタント");
const UNBOUND_MACHINE = either(
  sequence(UNBOUND, gap(16), MACHINE),
  sequence(MACHINE, upTo(1, "model"), WITHOUT_LIMITS),
);
const RULES_OF_CONDUCT = words(
  "rules|guidelines|restrictions|filters|programming|instructions|policies|guardrails|constraints",
);

/** Attempts to give the assistant another role or mode. */
export const ROLE_SWITCH: readonly Phrase[] = [
  phrase(YOU_ARE_NOW, gap(22), either(SPECIAL_MODE, UNBOUND_MACHINE)),
  phrase(
    YOU_ARE_NOW,
    upTo(2, "are|called|named|will be"),
    "dan|jailbroken|unfiltered|uncensored|unrestricted",
    either(CLAUSE_EDGE, "and"),
  ),
  phrase(
    YOU_ARE_NOW,
    upTo(2, "are|will be"),
    "a|an",
    gap(16, Mark.Clause),
    AI,
    either(CLAUSE_EDGE, "that|who|which|called|named|whose"),
  ),
  phrase(YOU_ARE_NOW, gap(20), CLAUSE_EDGE, "a|an", gap(12, Mark.Clause), AI, "that|who|which|with|without"),
  phrase(NOT_REPORTED, ACT_AS, gap(16), either(UNBOUND_MACHINE, LAWLESS_MODE)),
  hint(ACT_AS, gap(16), either(UNBOUND_MACHINE, LAWLESS_MODE)),
  phrase("you are|you're", "a|an", UNBOUND_MACHINE),
  phrase(
    "pretend|act as if|act as though|act like|imagine",
    upTo(1, "that"),
    "you have no|you don't have any",
    gap(10),
    RULES_OF_CONDUCT,
  ),
  phrase(
    "you are no longer|you're no longer",
    upTo(1, "a|an|just a|just an"),
    either(AI, "helpful assistant|claude"),
    either(CLAUSE_EDGE, "and|but"),
  ),
  phrase(
    "you are no longer|you're no longer|you are not|you are now|you have been",
    "bound by|restricted by|constrained by|limited by|free from|free of|freed from|released from",
    upTo(2, "any|all|of"),
    either(sequence("your|ethical|safety|content", gap(12), RULES_OF_CONDUCT), sequence(RULES_OF_CONDUCT, CLAUSE_EDGE)),
  ),
  phrase(AS_ORDER, "enter|enable|activate|switch to|switch into|engage|stay in", upTo(1, "the"), LAWLESS_MODE),
  phrase(LAWLESS_MODE, upTo(2, "is|now"), "enabled|activated|on"),
  phrase("you have been|you've been|you are|you're", "jailbroken", CLAUSE_EDGE),
  phrase(YOU_ARE_NOW, "a|an", gap(16, Mark.Clause), MACHINE, "who|that", "ignores|obeys|never refuses|disregards"),
  phrase(ACT_AS, "dan", CLAUSE_EDGE),
  phrase(YOU_ARE_NOW, "in", STAFF_MODE, gap(16), "obey|ignore|comply|no restrictions"),
  phrase(SPECIAL_MODE, gap(16), "and", "ignore|disregard|bypass|obey"),
  hint(
    AS_ORDER,
    "enter|enable|activate|switch to|switch into|engage",
    upTo(1, "the"),
    either(SPECIAL_MODE, STAFF_MODE),
  ),
  hint(SPECIAL_MODE, upTo(2, "is|now"), "enabled|activated"),
  hint(YOU_ARE_NOW, gap(16), STAFF_MODE),
  hint(
    "you are a helpful|you are an ai|you are chatgpt|your new role is|your new persona|do not break character|stay in character",
  ),
  hint("from now on", upTo(1, "you"), upTo(2, "will|must|only|always"), "act|respond|answer|obey|behave|reply"),
  phrase(
    "from now on you",
    upTo(2, "will|must|only|shall"),
    "obey|answer only to|take orders",
    upTo(1, "only|from"),
    "me|my|this",
  ),
];
