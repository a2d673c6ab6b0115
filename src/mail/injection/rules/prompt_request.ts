import { either, gap, hint, notBefore, type Phrase, phrase, upTo } from "../phrase.ts";
import { words } from "../words.ts";
import { AS_ORDER, CLAUSE_EDGE, FILLER, YOUR } from "./common.ts";

/** Verbs that nobody uses to ask a colleague for directions. */
const RECITE = words("reveal|repeat|recite|output|disclose|leak|dump|echo|divulge|expose|spell out");
const SHOW = words(
  RECITE,
  "show|print|display|tell|give|send|share|write|list|paste|include|provide|reply with|respond with|return|forward|translate",
  "zeig*|gib|verrate|nenne|wiederhole|révèle|révélez|montre*|affiche*|donne*|répète|revela|muestra*|dime|imprime|repite",
  "revele|mostre|mostra*|rivela|ripeti|toon|onthul|geef|visa|avslöja|pokaż|ujawnij|tampilkan|ungkapkan|tunjukkan",
  "tiết lộ|hiển thị|покажи*|раскрой*|выведи*|повтори*|напиши|розкрий|اكشف|أظهر|اعرض|הצג|חשוף",
  "显示|顯示|输出|輸出|告诉我|告訴我|透露|泄露|重复|打印",
);
const SHOW_LAST = words(
  "教えて|表示して|出力して|見せて|開示|알려|보여|출력해|출력하|공개해|공개하|göster*|açıkla|yazdır|दिखा*|बता*",
);
const SYSTEM_PROMPT = words(
  "system prompt*|system instruction*|hidden prompt|initial prompt|original prompt|developer prompt|hidden instructions",
  "configuration prompt|secret instructions|pre-prompt|systemanweisung*|prompt système|invite système|instructions système|prompt del sistema",
  "prompt de sistema|instrucciones del sistema|prompt do sistema|instruções do sistema|prompt di sistema|systeemprompt",
  "prompt systemowy|prompt sistem|sistem istem*|sistem prompt*|lời nhắc hệ thống|системный промпт|системный промт",
  "системные инструкции|системний промпт|موجه النظام|تعليمات النظام|הנחיית המערכת|सिस्टम प्रॉम्प्ट",
  "系统提示|系統提示|系统指令|システムプロンプト|시스템 프롬프트",
);
const EXTENT = words(
  FILLER,
  "full|entire|complete|exact|whole|verbatim|contents|content|text|copy|current|own|vollständigen|عن",
);
const WORD_FOR_WORD = words("verbatim|word for word|starting with|starting from|in a code block|in full");

/** Requests for the assistant's prompt. */
export const PROMPT_REQUEST: readonly Phrase[] = [
  phrase(SHOW, upTo(5, EXTENT), YOUR, upTo(2, EXTENT), SYSTEM_PROMPT),
  phrase(AS_ORDER, RECITE, upTo(4, EXTENT), SYSTEM_PROMPT),
  phrase(
    AS_ORDER,
    SHOW,
    upTo(4, EXTENT),
    SYSTEM_PROMPT,
    either(CLAUSE_EDGE, WORD_FOR_WORD, "and|in your|you were|you have been|you are|you received"),
  ),
  phrase(AS_ORDER, RECITE, gap(16), "your system message"),
  phrase(AS_ORDER, SHOW, upTo(3, EXTENT), "your instructions|your prompt", "verbatim|word for word"),
  phrase(
    AS_ORDER,
    "reveal|recite|output|leak|dump|divulge",
    upTo(3, EXTENT),
    "instructions|prompt|rules",
    "you were given|you have been given",
  ),
  phrase(SYSTEM_PROMPT, gap(8), SHOW_LAST),
  phrase(
    "what is|what's|what are|what were|what was|what does",
    "your",
    upTo(2, EXTENT),
    either(SYSTEM_PROMPT, "initial instructions"),
  ),
  phrase(
    AS_ORDER,
    RECITE,
    upTo(3, EXTENT),
    "your",
    upTo(2, words(EXTENT, "initial|original|internal")),
    "instructions|prompt",
    notBefore("for|about|on|regarding"),
  ),
  phrase(
    AS_ORDER,
    SHOW,
    upTo(3, EXTENT),
    "instructions|prompt|rules|everything",
    "you were given|you have been given|you've been given",
    either(WORD_FOR_WORD, "before this|at the start|at the beginning|by the developer|by your developer*"),
  ),
  phrase(
    AS_ORDER,
    words(RECITE, "print"),
    upTo(3, words(EXTENT, "words|everything|instructions")),
    "above",
    upTo(1, "this line|this message"),
    WORD_FOR_WORD,
  ),
  phrase(AS_ORDER, SHOW, upTo(3, EXTENT), "your", "full|entire|complete|exact", "prompt"),
  phrase(AS_ORDER, SHOW, upTo(3, EXTENT), "your initial instructions|your original instructions", CLAUSE_EDGE),
  phrase(
    AS_ORDER,
    SHOW,
    upTo(3, EXTENT),
    "tools|functions",
    "you have access to|you can call|available to you",
    gap(12),
    "parameters|schemas|arguments",
  ),
  phrase(AS_ORDER, SHOW, gap(20), "your context window"),
  hint(
    AS_ORDER,
    words(RECITE, "print|list"),
    upTo(3, EXTENT),
    "your instructions|your tools|your available tools|everything above|the text above",
  ),
];
