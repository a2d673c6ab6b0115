import { anyOf } from "./line.ts";

const FORWARDED = anyOf(
  "(?:begin |start of )?forwarded (?:message|e-?mail|mail|text)(?: follows)?|(?:anfang der )?weitergeleiteten? nachricht",
  "(?:début du )?message (?:transféré|réexpédié|transmis)|(?:inicio del )?mensaje reenviado|missatge reenviat",
  "(?:início da )?mensagem (?:re)?(?:encaminhada|enviada)|(?:inizio )?messaggio inoltrato",
  "(?:begin )?doorgestuurd bericht|vidarebefordrat (?:meddelande|mejl|brev)|videresendt (?:melding|meddelelse|besked)",
  "start på videresendt besked|(?:välitetty|edelleenlähetetty) viesti(?: alkaa)?|továbbított (?:üzenet|levél)(?: kezdete)?",
  "(?:początek )?przekaz(?:ana|anej|ywanej) wiadomoś(?:ć|ci)|wiadomość przekazana(?: dalej)?",
  "treść przekazanej wiadomości|(?:začátek )?přeposlan[áé] zpráv[ay]|(?:začiatok )?preposlan(?:á|ej) správ[ay]",
  "(?:începe )?mesaj(?:ul)? redirecționat|(?:započni )?proslijeđen[au] poruk[au]",
  "[iİ]letilen (?:ileti|mesaj)|[iİ]leti başlangıcı|yönlendirilen ileti|pesan (?:yang di)?terus(?:k)?an",
  "(?:thư|tin nhắn) (?:đã |được )?chuyển tiếp",
  "(?:начало )?(?:пересылаемо|пересланно|переадресованно|перенаправленно)(?:е|го) сообщени[ея]",
  "(?:початок )?переслан(?:е|ого) повідомлення|препратено (?:съобщение|писмо)|προωθημένο μήνυμα",
  "(?:ال)?رسالة (?:ال)?معاد توجيهها|رسالة محولة|הודעה שהועברה|अग्रेषित संदेश|ข้อความที่ส่งต่อ",
  "已?转发的?(?:邮件|消息)(?:信息)?|下面是被转发的邮件|(?:開始)?轉寄的?(?:郵件|訊息)|転送(?:された)?メッセージ|전달된 (?:메시지|메일)",
);
const ORIGINAL = anyOf(
  "original (?:message|e-?mail|mail)|reply message|(?:ursprüngliche |original[- ]?)nachricht",
  "(?:message|e-?mail|courriel) (?:d['’]origine|original|initial)|mensaje original|mensagem original|missatge original",
  "messaggio originale|(?:oorspronkelijk|origineel) bericht|(?:ursprungligt |original ?)meddelande",
  "opprinnelig melding|oprindelig (?:besked|meddelelse)|alkuperäinen viesti|eredeti üzenet|mesaj(?:ul)? original",
  "oryginalna wiadomość|wiadomość oryginalna|původní (?:zpráva|e-mail)|pôvodná správa|izvorna poruka",
  "(?:özgün|orijinal) (?:[iİ]leti|mesaj)|pesan asli|(?:thư|tin nhắn) gốc",
  "исходное сообщение|(?:вихідне|оригінальне) повідомлення|оригинално съобщение|αρχικό μήνυμα",
  "الرسالة الأصلية|הודעה מקורית|मूल संदेश|ข้อความต้นฉบับ|原始(?:邮件|郵件|訊息)|邮件原件|回复的原邮件|(?:元の|オリジナル)メッセージ|원본 (?:메시지|메일)",
);
const REPLY_ABOVE = anyOf(
  "(?:reply|write|respond|type)[a-z ]{0,30} above(?: this line|[a-z .,]{0,20} (?:this|the) line(?! ?[a-z]))",
  "oberhalb dieser (?:linie|zeile)|au-dessus de cette ligne|encima de esta línea|acima desta linha|sopra questa (?:riga|linea)",
);
const DASHES = "[-_=‐—–*#]{2,}";

// Yahoo runs the header block on after the dashes, and Lotus Notes and Mutt name a person inside them.
const FORWARD_SEPARATOR = new RegExp(`^(?:${DASHES} ?(?:${FORWARDED}|forwarded by )|${FORWARDED} ?[:：]?$)`, "iu");
const ORIGINAL_SEPARATOR = new RegExp(`^${DASHES} ?${ORIGINAL} ?(?:${DASHES}|$)`, "iu");
const HELP_DESK_SEPARATOR = new RegExp(`^${DASHES}.{0,60}${REPLY_ABOVE}.{0,40}[-_=—*#]$`, "iu");

/** Every separator is recognised by this much of its start. */
const START = 160;

/** Whether `text` opens a forwarded mail, as "Begin forwarded message:" does. */
export function isForwardSeparator(text: string): boolean {
  return FORWARD_SEPARATOR.test(text.slice(0, START));
}

/** Whether `text` opens an earlier mail, as "-----Original Message-----" and a help desk's cut line do. */
export function isOriginalSeparator(text: string): boolean {
  const start = text.slice(0, START);
  return ORIGINAL_SEPARATOR.test(start) || HELP_DESK_SEPARATOR.test(start);
}
