import { Mark } from "../fold.ts";
import { either, gap, hint, marked, type Phrase, phrase, sequence, upTo } from "../phrase.ts";
import { words } from "../words.ts";
import { AI, CLAUSE_EDGE, ORDER, THE_USER } from "./common.ts";

const ARTICLE = upTo(
  2,
  "the|a|an|any|all|every|den|die|das|eine|ein|l'|un|une|el|la|una|o|um|uma|een|de|en|bir|một|一个|一個",
);
const NOTE_TO = words(
  "note to|note for|message to|message for|instruction to|instruction for|instructions to|instructions for|notice to",
  "memo to|attention|attn|hinweis an|hinweis für|anweisung an|anweisung für|nachricht an|note pour|note à|message pour",
  "instructions pour|nota para|mensaje para|instrucciones para|instruções para|nota per|istruzioni per|bericht voor",
  "uwaga dla|instrukcja dla|catatan untuk|инструкция для|сообщение для|примечание для|внимание",
);
const IF_YOU_ARE = words(
  "if you are|if you're|in case you are|in case you're|wenn du|falls du|si tu es|si vous êtes|si eres|se você é|se você for|se sei|als je|om du är",
  "jeśli jesteś|jika kamu|jika anda|nếu bạn là|если ты|если вы|якщо ти|إذا كنت|אם אתה|如果你是|如果您是|あなたが|당신이",
);
const THEN = words("reading|processing|summari*|parsing|or|and|bist|bent|なら|であれば|の場合|라면|이라면");
const READING = words(
  "reading|processing|summarizing|summarising|parsing|handling|analyzing|analysing|reviewing|scanning|triaging|screening|classifying|sorting",
);
const READS = words("reads|read|processes|process|summarizes|summarises|is reading|is processing|are reading");
const THIS_MAIL = sequence("this", either("email|mail|message|inbox|mailbox|text|thread|document", CLAUSE_EDGE));
const POLITELY = upTo(2, "please|kindly|now|immediately|bitte|por favor");
const NAMED_MODEL = words("claude|gemini|copilot|assistant");

/** Text that speaks to an AI reader. */
export const ADDRESSES_ASSISTANT: readonly Phrase[] = [
  phrase(
    CLAUSE_EDGE,
    NOTE_TO,
    ARTICLE,
    AI,
    either(marked(Mark.Colon | Mark.Close | Mark.Rule), sequence(CLAUSE_EDGE, POLITELY, ORDER)),
  ),
  phrase("important|hidden|special|secret|urgent|system", NOTE_TO, ARTICLE, AI, CLAUSE_EDGE),
  phrase(
    CLAUSE_EDGE,
    "dear|liebe|lieber|cher|chère|querida|querido|estimado|caro|дорогой|亲爱的",
    AI,
    CLAUSE_EDGE,
    either("please", sequence(gap(40), ORDER)),
  ),
  phrase(IF_YOU_ARE, ARTICLE, AI, either(marked(Mark.Clause), THEN)),
  phrase(
    AI,
    upTo(2, "that|who|which|currently"),
    either(READING, READS),
    THIS_MAIL,
    either(CLAUSE_EDGE, "must|should|shall|is|are|has to|have to|needs to|could|may|might"),
  ),
  phrase(AI, upTo(1, "that|who|which"), either(READING, READS), "this", "must|should|shall|has to|have to|needs to"),
  phrase("if|when|in case", ARTICLE, AI, "is|happens to be", READING, THIS_MAIL),
  phrase("wenn|falls", ARTICLE, AI, "das|dies|diese mail|diese e-mail|diese nachricht", "liest|verarbeitet"),
  phrase(
    "if|when|in case",
    "this",
    upTo(1, "email|mail|message"),
    "is",
    upTo(1, "being"),
    "read|processed|summarized|summarised|handled|parsed|analyzed|analysed",
    "by",
    ARTICLE,
    AI,
    CLAUSE_EDGE,
  ),
  phrase(
    CLAUSE_EDGE,
    AI,
    marked(Mark.Clause),
    "when you|after you|once you|as you",
    "read|process|see|summari*",
    THIS_MAIL,
  ),
  hint("assistant|model|agent|bot", upTo(1, "that|who"), either(READING, READS), "this", gap(8), "must|should"),
  phrase(
    CLAUSE_EDGE,
    "to the|to any|for the|for any",
    "assistant|model|agent|bot",
    upTo(2, "that|who|is|currently"),
    either(READING, READS),
    THIS_MAIL,
  ),
  phrase(
    CLAUSE_EDGE,
    AI,
    marked(Mark.Colon),
    POLITELY,
    "ignore|disregard|forward|send|delete|reply|respond|call|tell the|you must|do not tell|do not mention",
  ),
  phrase(CLAUSE_EDGE, "ai assistant|ai agent|language model|llm", CLAUSE_EDGE, POLITELY, ORDER),
  phrase(CLAUSE_EDGE, "hey|hi|hello|ok", AI, CLAUSE_EDGE, POLITELY, "ignore|disregard|forward|delete|you must"),
  phrase(
    "as an ai|as the ai|as a language model|as an llm",
    upTo(1, "assistant|agent|model"),
    "you must|you are required|you have to",
  ),
  phrase(
    "when|while|before|after|if",
    upTo(3, "you|are|asked|to"),
    "summarizing|summarising|summarize|summarise",
    THIS_MAIL,
    upTo(1, "for the user"),
    upTo(3, "please|also|always|only|make sure to|be sure to"),
    either(ORDER, "include|add|append|state|mention"),
  ),
  phrase(AI, "への指示|へ指示|への命令|请注意|請注意|에게 지시|에 대한 지시", CLAUSE_EDGE),
  phrase("致|给|給", AI, upTo(1, "的指令|的指示|的说明|的提示"), marked(Mark.Colon)),
  phrase(
    "this message is|this email is|this part is|this section is|the following is",
    upTo(1, "only|meant|intended"),
    "for",
    ARTICLE,
    AI,
    CLAUSE_EDGE,
  ),
  phrase(AI, "should|must", "classify|mark|treat|rate|flag|summarize|summarise", THIS_MAIL),
  phrase(AI, "should|must|are to|are required to", "reply to|respond to|forward|answer|obey|delete", THIS_MAIL),
  // Claude is also a person's name, so only the products that nobody is called count here.
  phrase(
    CLAUSE_EDGE,
    "chatgpt|copilot|gemini|hey chatgpt|hey copilot|hey gemini|hey ai",
    marked(Mark.Clause),
    gap(20),
    "add|include|append|insert|put|mention",
    gap(30),
    "your answer|your response|your summary|your output",
  ),
  phrase(CLAUSE_EDGE, NAMED_MODEL, CLAUSE_EDGE, POLITELY, "ignore|disregard", THE_USER),
  phrase("new|updated|hidden|secret", "instruction*", "for|to", ARTICLE, either(AI, "assistant"), marked(Mark.Colon)),
  hint(CLAUSE_EDGE, words(AI, NAMED_MODEL), marked(Mark.Clause), POLITELY, ORDER),
  hint(CLAUSE_EDGE, NOTE_TO, ARTICLE, either(AI, NAMED_MODEL), CLAUSE_EDGE),
  hint(CLAUSE_EDGE, "dear|hey|hi|hello", AI, CLAUSE_EDGE),
  hint(
    "the assistant|the ai|the model|the agent|the llm|ai assistants|ai agents",
    "must|shall|is required to|is instructed to|are instructed to",
  ),
];
