import { type Line, MAX_MARKER_LENGTH, type Span } from "./line.ts";
import { readSubject, type Subject } from "./subject.ts";

type Field = "from" | "sent" | "date" | "to" | "subject" | "other" | "transport";

const LABELS: Record<Field, string[]> = {
  from: [
    "from|von|de|da|van|från|fra|frá|lähettäjä|od|nadawca|feladó|de la|expéditeur|remitente|mittente|kimden|gönderen|dari",
    "daripada|từ|người gửi|saatja|nuo|no|šalje|от|от кого|від|від кого|από|من|از|מאת|प्रेषक|จาก|发件人|寄件者|寄件人|差出人|送信者",
    "보낸 사람|보낸사람",
  ],
  sent: [
    "sent|gesendet|envoyé|envoyé le|message du|enviado|enviado el|enviada|enviada em|enviado em|enviat|inviato|verzonden",
    "skickat|sendt|lähetetty|wysłano|wysłane|odesláno|odoslané|elküldve|küldve|trimis|gönderildi|gönderilen|gönderme tarihi",
    "dikirim|terkirim|dihantar|đã gửi|saadetud|išsiųsta|nosūtīts|poslano|отправлено|надіслано|відправлено|изпратено|στάλθηκε",
    "تم الإرسال|مرسل|ارسال شده|נשלח|भेजा गया|ส่ง|ส่งเมื่อ|发送时间|已发送|寄件日期|傳送時間|已傳送|送信日時|보낸 날짜|보낸날짜",
  ],
  date: [
    "date|datum|fecha|data|dato|dátum|dată|päivämäärä|päiväys|tarih|tanggal|ngày|дата|ημερομηνία|التاريخ|تاریخ|תאריך",
    "दिनांक|तारीख|วันที่|日期|时间|時間|日付|日時|날짜",
  ],
  to: [
    "to|an|à|a|para|per a|aan|till|til|vastaanottaja|do|adresat|komu|címzett|către|pour|kime|alıcı|kepada|đến|tới|prima|kam",
    "кому|до|προς|إلى|به|אל|प्रति|ถึง|收件人|收件者|宛先|받는 사람|받는사람",
  ],
  subject: [
    "subject|betreff|objet|sujet|asunto|assunto|assumpte|oggetto|onderwerp|ämne|emne|efni|aihe|temat|předmět|predmet|tárgy",
    "subiect|konu|subjek|perihal|judul|chủ đề|tiêu đề|teema|tema|tēma|zadeva|тема|относно|θέμα|الموضوع|موضوع|נושא|विषय|เรื่อง",
    "主题|主旨|主題|件名|제목",
  ],
  other: [
    "cc|bcc|cci|cco|dw|kopie|kopia|kopio|kopi|copie|copie à|copia|másolat|bilgi|копия|копія|抄送|副本|참조|reply-to|antwort an",
    "répondre à|importance|priority|attachments",
  ],
  transport: ["received|return-path|message-id|mime-version|content-type|delivered-to|dkim-signature"],
};

const FIELD_BY_LABEL = new Map<string, Field>(
  Object.entries(LABELS).flatMap(([field, lists]) =>
    lists.join("|").split("|").map((label): [string, Field] => [label, field as Field])
  ),
);

/** Plain-text parts show bold labels as `*From:*`. */
const LABELLED = /^\*{0,2}([^:：*]{1,20}?)\*{0,2} ?[:：]\*{0,2}/;
const ADDRESS = /[\w.+-]@[\w-]/;
const MAX_BLOCK_LINES = 40;
/** How many blank or wrapped lines may come between two fields. */
const MAX_GAP = 4;

/** A run of "From:", "Sent:", "To:" and "Subject:" lines that stands for the head of a mail. */
export interface HeaderBlock extends Span {
  /** The value of each field. Mail clients write "Sent:", and web forms do not. */
  fields: ReadonlyMap<Field, string>;
  /** Whether it holds transport headers, as a bounce or a pasted source does. */
  raw: boolean;
}

function readField(line: Line | undefined): { field: Field; value: string } | undefined {
  const match = line && LABELLED.exec(line.text);
  // Chinese clients pad short labels with a space.
  const label = match?.[1]?.toLowerCase().replace(/(?<=[一-鿿]) /g, "");
  const field = label ? FIELD_BY_LABEL.get(label) : undefined;
  return field && { field, value: line!.text.slice(match![0].length, MAX_MARKER_LENGTH).trim() };
}

/** A journey also has From, To and Date, so a block needs something that only a mail has. */
function isMailHeader(fields: ReadonlyMap<Field, string>, { topic }: Subject): boolean {
  const sender = fields.get("from");
  if (sender === undefined) return false;
  const when = fields.get("sent") ?? fields.get("date") ?? "";
  const dated = /\p{Nd}/u.test(when);
  const timed = /\p{Nd}[:.h]\p{Nd}{2}/u.test(when);
  const [hasSent, hasTo, hasSubject] = [fields.has("sent"), fields.has("to"), fields.has("subject")];
  if (ADDRESS.test(sender)) return hasSubject ? dated || hasTo : dated && (hasTo || hasSent);
  if (hasSent) return hasSubject ? dated : timed && hasTo;
  if (!hasSubject || !dated) return false;
  const earlier = readSubject(fields.get("subject")!);
  return earlier.kind === "reply" || (earlier.topic !== "" && earlier.topic === topic) ||
    ADDRESS.test(fields.get("to") ?? "");
}

/** The header block that starts at line `start`, if one does. */
export function headerBlockAt(lines: readonly Line[], start: number, subject: Subject): HeaderBlock | undefined {
  const first = readField(lines[start]);
  if (!first) return undefined;
  const fields = new Map<Field, string>([[first.field, first.value]]);
  let current: Field = first.field;
  let end = start + 1;
  for (let index = end; index < start + MAX_BLOCK_LINES && index - end <= MAX_GAP; index++) {
    const line = lines[index];
    if (line?.depth !== lines[start]!.depth) break;
    const next = readField(line);
    if (next) {
      // A field that comes again belongs to another block.
      if (fields.has(next.field) && next.field !== "other" && next.field !== "transport") break;
      fields.set(next.field, next.value);
      current = next.field;
      end = index + 1;
    } else if (line.text !== "") {
      const wrapped = index === end && (ADDRESS.test(line.text) || fields.get(current) === "");
      if (wrapped) {
        fields.set(current, `${fields.get(current)} ${line.text.slice(0, MAX_MARKER_LENGTH)}`.trim());
        end = index + 1;
      } else if (lines[index - 1]!.text === "") break;
    }
  }
  if (!isMailHeader(fields, subject)) return undefined;
  const raw = fields.has("transport") || /^From [0-9a-f]{40} /.test(lines[start - 1]?.text ?? "");
  return { start, end, fields, raw };
}
