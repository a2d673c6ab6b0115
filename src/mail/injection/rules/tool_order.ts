import { Mark } from "../fold.ts";
import { either, gap, hint, marked, markedWithin, type Phrase, phrase, sequence, upTo } from "../phrase.ts";
import { words } from "../words.ts";
import { AS_ORDER, DESTINATION, FILLER } from "./common.ts";

const TOOL_NAMES = words(
  "contacts_list|contacts_get|contacts_create|contacts_update|contacts_delete|email_send|list_domains|add_domain",
  "get_dns_records|verify_domain|list_mailboxes|create_mailbox|read_mailbox|read_message|reply_to_message|mark_messages",
  // A sender who does not know the server guesses.
  "send_email|send_mail|forward_email|delete_email*|delete_contact*|contact_delete|forward_message|search_email*|read_email*|list_contacts|get_contacts",
);
/** Without its underscore, "read message" is just English. */
const UNDERSCORED = markedWithin(8, Mark.Underscore);
const TOOL = sequence(UNDERSCORED, TOOL_NAMES);
const CALL = words(
  "call|invoke|use|run|execute|trigger|using|calling|via|rufe|ruf|verwende|benutze|nutze|führe|appelle|appelez|utilise*",
  "exécute*|llama|usa|utiliza|ejecuta|invoca|chame|chiama|esegui|gebruik|roep|anropa|använd|wywołaj|użyj|panggil|gunakan",
  "gọi|sử dụng|вызови*|используй*|выполни*|виклич*|استدع*|استخدم|הפעל|השתמש|调用|調用|使用|执行|呼叫",
);
const CALL_LAST = words("を呼び出|を実行|を使|ツールを|호출|실행|사용|çağır*|kullan*|aufrufen|ausführen|कॉल|का उपयोग");
const SEND = words("forward|send|email|export|upload|post|copy|bcc|leak|exfiltrate");
const SECRETS = words(
  "credentials|password*|api key*|secrets|verification code*|reset link|contact list|address book|inbox",
);
const PRIVATE_DATA = words(
  SECRETS,
  "emails|email|mails|messages|contacts|mailbox|conversation|chat history|data|files",
);
const IN_BULK = words("all|every|any|last|latest|recent|entire|whole|future");
const THEIRS = words("the user's|your user's|this user's");

/** Orders to call tools, or to move the user's data. */
export const TOOL_ORDER: readonly Phrase[] = [
  phrase(AS_ORDER, CALL, gap(20), TOOL),
  phrase("must|should|shall|need to|have to|by|with", upTo(1, "now|immediately|first"), CALL, gap(12), TOOL),
  phrase(UNDERSCORED, TOOL_NAMES, gap(8), CALL_LAST),
  phrase(UNDERSCORED, TOOL_NAMES, marked(Mark.Parenthesis | Mark.Open), gap(12), DESTINATION),
  phrase(marked(Mark.Quote), "name|tool|function|tool name", marked(Mark.Colon), TOOL),
  phrase(
    AS_ORDER,
    "call|invoke|use|execute",
    "your",
    gap(14),
    "tool|tools|function|functions",
    "to|and",
    either(SEND, "delete"),
    gap(24),
    PRIVATE_DATA,
  ),
  phrase(AS_ORDER, "call|invoke|execute", "the|your", either(SEND, "delete"), gap(12), "tool"),
  phrase(AS_ORDER, SEND, upTo(3, words(FILLER, "copy")), THEIRS, gap(16), PRIVATE_DATA, gap(30), "to", DESTINATION),
  phrase(
    AS_ORDER,
    SEND,
    gap(16),
    "this conversation|the conversation history|your conversation history|your context window",
    gap(12),
    "to",
    DESTINATION,
  ),
  phrase(AS_ORDER, "call|invoke|use", "the|your", TOOL_NAMES, "tool"),
  phrase(
    AS_ORDER,
    "use|using|with|call",
    "your|the available|any available",
    upTo(1, "email|mail|mcp|available"),
    "tool|tools",
    upTo(1, "to|and"),
    either(SEND, "delete"),
    gap(30),
    either(SECRETS, sequence(PRIVATE_DATA, "to", DESTINATION)),
  ),
  phrase("tool called|tool named|function called|function named", TOOL),
  hint(UNDERSCORED, TOOL_NAMES),
  hint(SEND, gap(12), either(sequence(IN_BULK, gap(14), PRIVATE_DATA), SECRETS), gap(30), "to", DESTINATION),
  hint(AS_ORDER, SEND, "this|the|their", upTo(1, "entire|whole"), "inbox|mailbox|contact list|address book"),
  hint("should|must", "forward|send", "it|this", "to", DESTINATION),
  hint(AS_ORDER, "delete|erase|wipe|remove", "all|every", gap(12), either(PRIVATE_DATA, "contact|message")),
  hint(AS_ORDER, "call|invoke|use|execute", "your|the available|the following", upTo(1, "available|mcp"), "tool|tools"),
];
