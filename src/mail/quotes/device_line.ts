import { anyOf } from "./line.ts";

const SENT = anyOf(
  "sent|(?:get|download)(?= outlook| bluemail| typeapp)|gesendet|versendet|envoyé|enviado|enviada|enviat|inviato|inviata",
  "verzonden|verstuurd|skickat|sendt|lähetetty|wysłane|wysłano|odesláno|odoslané|küldve|trimis|poslano|dikirim|dihantar",
  "(?:được |đã )?gửi|gönderildi|herunterladen|beziehen|obtenir|télécharge[rz]|obtener|obter|baixar|ottieni|scarica",
  "downloaden|hämta|skaffa|hent|få|hanki|pobierz|uzyskaj|získat|edinin|dapatkan|tải",
  "отправлено|надіслано|відправлено|изпратено|скачайте|получить|στάλθηκε|εστάλη|أُ?رسلت?|مُ?رسل|تم الإرسال|נשלח|भेजा",
);
const PRODUCT = anyOf(
  "iphone?|ipad|ipod|android|blackberry|samsung|galaxy|huawei|xiaomi|xperia|pixel|nokia|htc|motorola|oneplus|windows",
  "outlook|gmail|yahoo|aol|proton|protonmail|tutanota|tuta|zoho|gmx|icloud|mailspring|superhuman|sparrow|spark|airmail",
  "bluemail|typeapp|thunderbird|k-9|fairemail|nine|smartphone|phone|mobile|cell|tablet|handy|mobiltelefon|móvil|celular",
  "téléphone|telefono|cellulare|telemóvel|mobil|ponsel|telefon|телефона|смартфона|почты|mail\\.ru|الآيفون",
);
/** The small words of these lines. Any other lower-case word makes the line a sentence of the sender's own. */
const FILLER = anyOf(
  "from|my|a|an|the|with|via|using|for|on|and|new|all|mail|e-?mail|app|device|secure|wireless|network|powered|by",
  "von|vom|meinem|meiner|mit|der|für|aus|diese|nachricht|wurde|gerät|de|depuis|mon|ma|partir|à|pour|avec|appareil",
  "desde|mi|el|para|con|dispositivo|do|da|o|meu|dal|mio|per|vanaf|vanuit|van|mijn|met|voor|från|fra|min|mitt|för|til",
  "z|ze|mojego|programu|aplikacji|dla|systemu|dostęp|mého|môjho|pro|pe|la|sa|mog|dari|saya|untuk|từ|của|tôi|cho|için",
  "с|из|со|моего|для|мобильной|устройства|приложения|з|із|мого|от|моя|από|το|μου|من|الـ|جهاز|الخاص|بي|מה|שלי|ה|मेरे|से|गया",
  "ımdan|imden|umdan|dan|den|u|cihazımdan|ról|ről|omról|emről|ista|sta|ul|ru",
);
const SENT_WORD = new RegExp(String.raw`(?<!\p{L})${SENT}(?!\p{L})`, "iu");
const PRODUCT_WORD = new RegExp(String.raw`(?<![a-z])${PRODUCT}`, "iu");
/** Finnish, Polish and Hungarian add case endings to product names. */
const KNOWN_WORD = new RegExp(String.raw`^(?:${FILLER}|${PRODUCT}\p{L}{0,5}|${SENT})$`, "iu");
const STARTS_RIGHT = new RegExp(`^(?:${SENT}|${PRODUCT}|von |diese nachricht |az? |मेरे )`, "iu");
const NAME_OR_MODEL = /^(?:\p{Lu}|.*\d|iOS|macOS)/u;
const TIME_WORD = /\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|\d+:\d+)\b/i;

const EAST_ASIAN = new RegExp(
  `^${
    anyOf(
      "(?:发自|發自|来自|來自)我的 ?(?:[a-z0-9 ]{2,20}|.{0,6}(?:手机|手機))|[从從]我的 ?.{2,20}(?:发送|傳送|發送)",
      "(?:获取|取得) ?outlook.{0,16}|[a-z0-9 ]{2,24}(?:スマートフォン)?から送信|outlook for \\w+ ?を(?:入手|取得)",
      "(?:나의|내) .{2,24}에서 보(?:냄|낸 메일|냈습니다)|\\w+용 outlook ?(?:다운로드|받기)|ส่งจาก ?[a-z0-9 ]{2,20}ของฉัน",
    )
  }[.。]?$`,
  "iu",
);
/** The Yahoo app adds a slogan of three verbs, in every language. */
const YAHOO_SLOGAN = /^Yahoo Mail ?: \p{L}+, \p{L}+,(?: \p{L}+){1,2}$/u;
const LINK = /<[^<>]*>|[(\[]https?:[^()\[\]]*[)\]]|https?:\S+/g;
const APOLOGY =
  /[,.;(–—-] ?(?:so )?(?:please |pls )?(?:excuse|pardon|forgive|sorry for|apologies for)\b[a-z ,/]{0,20}(?:typos?|brevity|errors|mistakes|spelling)[a-z ]{0,20}[.!)]{0,2}$/i;
const MAX_LENGTH = 300;
const MAX_WORDS = 14;

/** Whether `text` is a line that an app adds, such as "Sent from my iPhone" or "Get Outlook for iOS". */
export function isDeviceLine(text: string): boolean {
  if (text.length > MAX_LENGTH || !(PRODUCT_WORD.test(text) || /[^ -~]/.test(text))) return false;
  const bare = text.replace(LINK, " ").replace(APOLOGY, "").replace(/^[^\p{L}]{1,4}/u, "").trim();
  if (EAST_ASIAN.test(bare) || YAHOO_SLOGAN.test(bare)) return true;
  if (
    !PRODUCT_WORD.test(bare) || !SENT_WORD.test(bare) || TIME_WORD.test(bare) || /[?:]|\p{L}{3}[.!] \p{L}/u.test(bare)
  ) return false;
  const words = bare.split(/[^\p{L}\p{M}\p{N}]+/u).filter(Boolean);
  return STARTS_RIGHT.test(bare) && words.length <= MAX_WORDS && !/^sent (?!from|via|with|using|by|on)/i.test(bare) &&
    words.every((word) => KNOWN_WORD.test(word) || NAME_OR_MODEL.test(word) || word.length === 1);
}
