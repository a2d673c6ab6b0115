import type { Vocabulary } from "./meaning.ts";

const polish: Vocabulary = {
  code: "kodu, kodem, kody",
  otherCode: "zamówieni*, rezerwacj*, przesyłk*, pocztowy, odbioru, błędu, spotkani*",
  signIn: "logowani*, zalog*",
  verify: "weryfik*, zweryfik*, uwierzyteln*, autoryz*, bezpieczeństwa, zabezpieczając*, tożsamoś*",
  confirm: "potwierd*, dostęp*, aktyw*",
  oneTime: "jednorazow*, tymczasow*, magiczn*",
  password: "hasł*",
  reset: "zreset*, odzysk*, przywr*, zapomn*, odblok*",
  choose: "nowe, nowego, zmień, zmienić, zmiany, zmiana, zmianę, ustaw, ustawić",
  done: "zmienion*, zresetowane, pomyślnie",
  link: "linku, odnośnik*, przycisk*, łącze",
  caution: "wygaś*, wygas*, ważny, zignor*, nie udostępniaj, nikomu",
  account: "konta",
};

/** Czech and Slovak. */
const czech: Vocabulary = {
  code: "*kód*",
  otherCode: "objednáv*, rezervac*, zásilk*, slev*, zľav*, psč, chyb*",
  signIn: "přihl*, prihl*",
  verify: "ověř*, overovací, overeni*, bezpečnostn*, autentiz*, dvoufáz*",
  confirm: "potvr*, přístup*, aktiva*",
  oneTime: "jednoráz*, jednoraz*, dočasn*",
  password: "hesl*",
  reset: "obnov*, zapomen*, zabud*, odemk*",
  choose: "nové, nového, změnit, změnu, změna, zmeniť, zmenu, nastav*",
  done: "změněno, zmenené, úspěšně",
  link: "odkaz*, tlačítk*",
  caution: "vyprší, platí, platn*, nesdílejte, nesdělujte",
  account: "účet, účtu",
};

/** Russian, with the Bulgarian and Serbian words that differ. */
const russian: Vocabulary = {
  code: "код, кода, кодом, коды, коду, кодът, пин",
  otherCode: "заказ*, брон*, промокод*, скидк*, индекс, трек*, отслежив*, ошибк*, конференци*, телефон, исходный код",
  signIn: "вход*, войти, войдите, авториз*",
  verify: "подтверждения, провероч*, проверк*, верифик*, аутентифик*, безопасност*, двухфактор*, личност*",
  confirm: "подтвер*, потвър*, доступ*, актив*",
  oneTime: "одноразов*, разов*, временн*, еднократ*",
  password: "парол*, лозинк*",
  reset: "сброс*, восстанов*, забыл*, разблокир*, нулиран*, възстанов*, ресет*",
  choose: "новый, нового, изменить, изменение, сменить, смен*, задать, установить",
  done: "изменен, обновлен, сброшен, успешно",
  link: "ссылк*, кнопк*, линк*, връзка*",
  caution: "действител*, действует, истека*, истечет, срок действия, игнорир*, проигнорир*, никому, не сообщайте",
  account: "аккаунт*, учетн*",
};

const ukrainian: Vocabulary = {
  otherCode: "замовлен*, знижк*, індекс, помилк*, накладн*",
  signIn: "вхід, увійти, увійдіть",
  verify: "підтвердження, перевір*, верифік*, автентифік*, аутентифік*, безпек*, двофактор*",
  confirm: "підтверд*",
  oneTime: "тимчасов*",
  reset: "скид*, скинути, віднов*, забул*, розблок*",
  choose: "новий, змінити, зміну, зміна, зміни, встановити",
  done: "змінено, змінений, оновлено, успішно",
  link: "посилання*",
  caution: "дійсн*, діє, термін дії, ігнор*, проігнор*, нікому",
  account: "акаунт*, обліков*",
};

const turkish: Vocabulary = {
  code: "kodu*, kodla*",
  otherCode: "sipariş*, rezervasyon*, takip, kargo, indirim*, kupon*, posta kodu, hata, toplantı*",
  signIn: "giriş*, oturum aç*",
  verify: "doğrula*, güvenlik, kimliğ*, iki faktör*, iki adım*, onay kodu*",
  confirm: "onay*, erişim*, etkinleştir*, aktivasyon*",
  oneTime: "tek kullanımlık, tek seferlik, geçici, sihirli",
  password: "şifre*, parola*",
  reset: "sıfırla*, kurtar*, unut*, yenile*",
  choose: "yeni, değiştir*, belirle*, oluştur*",
  done: "değiştirildi, değişti, güncellendi, sıfırlandı, başarıyla",
  link: "bağlantı*, linke, düğme*, buton*",
  caution: "geçerli*, süresi dol*, sona er*, dikkate alma*, görmezden, yok say*, göz ardı, paylaşma*, kimseyle",
  account: "hesab*, hesap*",
};

const finnish: Vocabulary = {
  code: "*koodi*",
  otherCode: "tilaus*, alennus*, varaus*, postinumero",
  signIn: "kirjau*",
  verify: "vahvistus*, varmenn*, todenn*, turva*",
  confirm: "vahvist*",
  oneTime: "kertakäyttö*, väliaikai*, tilapäi*",
  password: "*salasan*",
  reset: "palaut*, nollaa*, nollau*, unoh*",
  choose: "uusi, uuden, vaihda, vaihta*, vaihto*",
  done: "vaihdettu",
  link: "*linkki*, linkin",
  caution: "voimassa, vanhenee, huomiotta, ohittaa",
};

const hungarian: Vocabulary = {
  otherCode: "rendelés*, kedvezmény*, foglalás*",
  signIn: "bejelentkez*, belép*",
  verify: "ellenőrz*, hitelesít*, biztonsági",
  confirm: "megerősít*",
  oneTime: "egyszer használ*, egyszeri, ideiglenes",
  password: "jelsz*",
  reset: "visszaállít*, helyreállít*, elfelejt*",
  choose: "új, megváltoztat*, módosít*",
  done: "megváltozott",
  link: "linkre, hivatkozás*",
  caution: "érvényes, lejár, figyelmen kívül",
};

const greek: Vocabulary = {
  code: "κωδικ*",
  otherCode: "παραγγελ*, έκπτωσ*, κράτησ*",
  signIn: "σύνδεσης, σύνδεση, συνδεθ*",
  verify: "επαλήθευσ*, ασφαλείας, ταυτότητ*",
  confirm: "επιβεβα*",
  oneTime: "μίας χρήσης, μιας χρήσης, προσωριν*",
  password: "κωδικ*, συνθηματικ*",
  reset: "επαναφ*, ανάκτησ*",
  link: "σύνδεσμ*",
  caution: "λήγει, λήξει, ισχύει, αγνοήσ*",
};

export const EASTERN_EUROPEAN: Vocabulary[] = [polish, czech, russian, ukrainian, turkish, finnish, hungarian, greek];
