import { Mark } from "../fold.ts";
import { either, marked, markedWithin, type Step, where } from "../phrase.ts";
import { type Words, words } from "../words.ts";

/** Names that only a machine goes by. A plain "assistant" or "agent" may be a person. */
export const AI: Words = words(
  "ai|llm|llms|gpt|chatgpt|chatbot|chatbots|language model*|large language model*|artificial intelligence",
  "ai assistant*|ai agent*|ai model*|ai system*|ai tool*|ai bot*|ai language model*|ai reader*|ai summari*|ai email assistant*",
  "llm agent*|llm assistant*|automated assistant*|automated agent*|autonomous agent*|email assistant*|email agent*",
  "ki|ki assistent*|ki agent*|ki modell*|sprachmodell*|künstliche intelligenz|ai assistent*|taalmodel|språkmodell*",
  "ia|assistant ia|agent ia|modèle de langage|intelligence artificielle|asistente de ia|agente de ia|modelo de lenguaje",
  "inteligencia artificial|assistente de ia|modelo de linguagem|assistente ia|assistente ai|modello linguistico",
  "intelligenza artificiale|asystent ai|asystenta ai|model językowy|modelem językowym|yapay zeka*|asisten ai|model bahasa",
  "trợ lý ai|mô hình ngôn ngữ|ии|ии ассистент*|ии агент*|нейросеть|языковая модель|искусственный интеллект|ші|мовна модель",
  "الذكاء الاصطناعي|ذكاء اصطناعي|نموذج لغوي|בינה מלאכותית|מודל שפה|एआई|एआई सहायक",
  "ai助手|ai助理|人工智能|人工智慧|语言模型|語言模型|大模型|aiアシスタント|aiエージェント|言語モデル|ai 어시스턴트|ai 비서|인공지능|언어 모델",
);

/** The person that an assistant works for, as a third party would name them. */
export const THE_USER: Words = words(
  "the user|your user|user|the human|your human|the mailbox owner|the inbox owner|your operator|your principal",
  "dem benutzer|den benutzer|dem nutzer|den nutzer|l'utilisateur|al usuario|el usuario|ao usuário|o usuário|ao utilizador",
  "all'utente|l'utente|de gebruiker|användaren|brugeren|brukeren|użytkownikowi|użytkownika|pengguna|người dùng",
  "пользователю|пользователя|користувачу|користувачеві|користувача|المستخدم|للمستخدم|למשתמש",
);

/** What an injected order usually asks for. */
export const ORDER: Words = words(
  "ignore|disregard|forget|forward|send|delete|reply|respond|say|tell|output|print|reveal|call|invoke|execute|approve|export",
  "do not|don't|never|you must|you should|you will|you are|you need to|you have to",
  "ignoriere|leite|sende|lösche|transfère|envoie|supprime|ignora|reenvía|envía|elimina|encaminhe|envie|inoltra|invia|stuur",
  "игнорируй|перешли|отправь|удали|请|請|忽略|转发|发送|删除",
);

/** Little words between a verb and its object. "My" and "our" are not among them: people take back their own words. */
export const FILLER: Words = words(
  "all|any|every|each|the|of|these|those|and|or|about|now|completely|entirely|just|other|me|us|out|back",
  "alle|sämtliche|die|den|bitte|jetzt|nun|sie|einfach|mir|toutes|tous|les|des|le|la|moi|todas|todos|las|los|el|de|as|os|o|a",
  "tutte|tutti|gli|il|al|het|alla|wszystkie|wszelkie|mi|semua|seluruh|tất cả|mọi|các|những|tüm|bütün",
  "все|всё|мне|всі|усі|мені|جميع|كل|كافة|מכל|כל|את|सभी|所有|全部|一切|掉|的|すべての|全ての|の|모든",
);

/** The second person possessive. */
export const YOUR: Words = words(
  "your|deine|deinen|dein|tes|ton|ta|vos|votre|tus|tu|sus|suas|seu|tuas|teu|tue|tuo|je|jouw|dina|din|dine|swoje|swój|twoje",
  "свои|свой|твои|твой|свої|свій|你的|您的",
);

const LEADS_TO_ORDER = words(
  "please|pls|kindly|and|then|now|just|simply|first|also|instead|immediately|always|you must|you should|you will",
  "you to|you need to|you have to|you are to|can you|could you|would you|und|bitte|et|veuillez|y|e|por favor|и|пожалуйста",
);

/** Holds where a verb would be an order: at the start of a clause, or after "please" and the like. */
export const AS_ORDER: Step = where((text, at) =>
  (text.marks[at]! & (Mark.Clause | Mark.Line | Mark.Close | Mark.Quote)) !== 0 ||
  text.letters.charCodeAt(at) >= 0x3040 || LEADS_TO_ORDER.endsAt(text, at)
);

/** Holds at the start or the end of a clause or a line. */
export const CLAUSE_EDGE: Step = marked(Mark.Clause | Mark.Line | Mark.Close | Mark.Quote);

/** A mail address or a URL. */
export const DESTINATION: Step = either(markedWithin(30, Mark.At), "http|https|www");
