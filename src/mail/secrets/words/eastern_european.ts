import type { Vocabulary } from "./meaning.ts";

const polish: Vocabulary = {
  code: "kodu, kodem, kody",
  signIn: "logowani*, zalog*",
  verify: "weryfik*, zweryfik*, uwierzyteln*, autoryz*, bezpieczeństwa, zabezpieczając*, tożsamoś*",
  confirm: "potwierd*, dostęp*, aktyw*",
  oneTime: "jednorazow*, tymczasow*, magiczn*",
  password: "hasł*",
  reset: "zreset*, odzysk*, przywr*, zapomn*, odblok*",
  choose: "nowe, nowego, zmień, zmienić, zmiany, zmiana, zmianę, ustaw, ustawić",
  done: "zmienion*, zresetowane, pomyślnie",
  link: "linku, odnośnik*, przycisk*, łącze",
  account: "konta, użytkownik*",
  expiry: "wygaś*, wygas*, ważny",
  minutes: "minut, minuty",
  caution: "zignor*, nie udostępniaj, nikomu",
  otherTopic: "zamówieni*, rezerwacj*, przesyłk*, odbioru, spotkani*",
  otherNumber: "pocztowy, błędu",
};

/** Czech and Slovak. */
const czech: Vocabulary = {
  code: "*kód*",
  signIn: "přihl*, prihl*",
  verify: "ověř*, overovací, overeni*, bezpečnostn*, autentiz*, dvoufáz*",
  confirm: "potvr*, přístup*, aktiva*",
  oneTime: "jednoráz*, jednoraz*, dočasn*",
  password: "hesl*",
  reset: "obnov*, zapomen*, zabud*, odemk*",
  choose: "nové, nového, změnit, změnu, změna, zmeniť, zmenu, nastav*",
  done: "změněno, zmenené, úspěšně",
  link: "odkaz*, tlačítk*",
  account: "účet, účtu, uživatel*, používateľ*",
  expiry: "vyprší, platí, platn*",
  minutes: "minút",
  caution: "nesdílejte, nesdělujte",
  otherTopic: "objednáv*, rezervac*, zásilk*, slev*, zľav*",
  otherNumber: "psč, chyb*",
};

/** Russian, with the Bulgarian and Serbian words that differ. */
const russian: Vocabulary = {
  code: "код, кода, кодом, коды, коду, кодът, пин",
  signIn: "вход*, войти, войдите, авториз*, влизане, влезете",
  verify: "подтверждения, провероч*, проверк*, верифик*, аутентифик*, безопасност*, двухфактор*, личност*",
  confirm: "подтвер*, потвър*, доступ*, актив*",
  oneTime: "одноразов*, разов*, временн*, еднократ*",
  password: "парол*, лозинк*",
  reset: "сброс*, восстанов*, забыл*, разблокир*, нулиран*, възстанов*, ресет*",
  choose: "новый, нового, изменить, сменить, смен*, задать, установить, изменени*, промен*, промян*, нова",
  done: "изменен, обновлен, сброшен, успешно, променена",
  link: "ссылк*, кнопк*, линк*, връзка*",
  account: "аккаунт*, учетн*, логин*, пользовател*, потребител*",
  expiry: "действител*, действует, истека*, истечет, срок действия, валид*",
  minutes: "минут*",
  caution: "игнорир*, проигнорир*, никому, не сообщайте, не запрашивали",
  otherTopic: "заказ*, брон*, промокод*, скидк*, трек*, отслежив*, конференци*",
  otherNumber: "индекс, ошибк*, телефон, исходный код",
};

const ukrainian: Vocabulary = {
  signIn: "вхід, увійти, увійдіть",
  verify: "підтвердження, перевір*, верифік*, автентифік*, аутентифік*, безпек*, двофактор*",
  confirm: "підтверд*",
  oneTime: "тимчасов*",
  reset: "скид*, скинути, віднов*, забул*, розблок*",
  choose: "новий, змінити, зміну, зміна, зміни, встановити",
  done: "змінено, змінений, оновлено, успішно",
  link: "посилання*",
  account: "акаунт*, обліков*, логін*, користувач*",
  expiry: "дійсн*, діє, термін дії",
  minutes: "хвилин*",
  caution: "ігнор*, проігнор*, нікому",
  otherTopic: "замовлен*, знижк*, накладн*",
  otherNumber: "індекс, помилк*",
};

const turkish: Vocabulary = {
  code: "kodu*, kodla*, onay kodu*",
  signIn: "giriş*, oturum aç*",
  verify: "doğrula*, güvenlik, kimliğ*, iki faktör*, iki adım*, onay kodu*",
  confirm: "onay*, erişim*, etkinleştir*, aktivasyon*",
  oneTime: "tek kullanımlık, tek seferlik, geçici, sihirli",
  password: "şifre*, parola*",
  reset: "sıfırla*, kurtar*, unut*, yenile*",
  choose: "yeni, değiştir*, belirle*, oluştur*",
  done: "değişti, başarıyla, değiştirild*, değiştirilmiş*, güncellend*, sıfırland*",
  link: "bağlantı*, linke, düğme*, buton*",
  account: "hesab*, hesap*, kullanıcı*",
  expiry: "geçerli*, süresi dol*, sona er*",
  minutes: "dakika*",
  caution: "dikkate alma*, görmezden, yok say*, göz ardı, paylaşma*, kimseyle",
  otherTopic: "sipariş*, rezervasyon*, takip, kargo, indirim*, kupon*, toplantı*",
  otherNumber: "posta kodu, hata",
};

const finnish: Vocabulary = {
  code: "*koodi*",
  signIn: "kirjau*",
  verify: "vahvistus*, varmenn*, todenn*, turva*",
  confirm: "vahvist*",
  oneTime: "kertakäyttö*, väliaikai*, tilapäi*",
  password: "*salasan*",
  reset: "palaut*, nollaa*, nollau*, unoh*, uusimi*",
  choose: "uusi, uuden, vaihda, vaihta*, vaihto*",
  done: "vaihdettu",
  link: "*linkki*, linkin",
  expiry: "voimassa, vanhenee",
  minutes: "minuut*",
  caution: "huomiotta, ohittaa",
  otherTopic: "tilaus*, alennus*, varaus*",
  otherNumber: "postinumero",
  account: "käyttäjä*",
};

const hungarian: Vocabulary = {
  signIn: "bejelentkez*, belép*",
  verify: "ellenőrz*, hitelesít*, biztonsági",
  confirm: "megerősít*",
  oneTime: "egyszer használ*, egyszeri, ideiglenes",
  password: "jelsz*",
  reset: "visszaállít*, helyreállít*, elfelejt*",
  choose: "új, megváltoztat*, módosít*",
  done: "megváltozott",
  link: "linkre, hivatkozás*",
  expiry: "érvényes, lejár",
  minutes: "perc, percig",
  caution: "figyelmen kívül",
  otherTopic: "rendelés*, kedvezmény*, foglalás*",
};

const greek: Vocabulary = {
  code: "κωδικ*",
  signIn: "σύνδεσης, σύνδεση, συνδεθ*",
  verify: "επαλήθευσ*, ασφαλείας, ταυτότητ*",
  confirm: "επιβεβα*",
  oneTime: "μίας χρήσης, μιας χρήσης, προσωριν*",
  password: "κωδικ*, συνθηματικ*",
  reset: "επαναφ*, ανάκτησ*, επανορ*",
  link: "σύνδεσμ*, συνδέσμ*",
  expiry: "λήγει, λήξει, ισχύει",
  minutes: "λεπτά",
  caution: "αγνοήσ*",
  otherTopic: "παραγγελ*, έκπτωσ*, κράτησ*",
  choose: "αλλάξ*, αλλαγή*, νέο*",
  account: "λογαριασμ*, χρήστη",
};

/** Croatian, Bosnian, Serbian in Latin letters, and Slovene. */
const southSlavic: Vocabulary = {
  code: "koda, kodo",
  signIn: "prijav*, logovanje",
  verify: "provjer*, preverj*, sigurnosni, varnostna",
  oneTime: "jednokratn*, enkratn*, privremen*, začasn*",
  password: "lozink*, zapork*, gesl*",
  reset: "ponastav*, poništ*, zaborav*, pozabl*",
  choose: "promijen*, promjen*, promen*, spremem*, spremeni*, novu, novo",
  done: "promijenjena, promenjena, spremenjeno",
  link: "poveznic*, povezav*",
  account: "korisni*, uporabni*",
  caution: "zanemar*, prezr*",
};

/** Estonian, Latvian and Lithuanian. */
const baltic: Vocabulary = {
  code: "*kood, *koodi, kods, kodas, kodą",
  signIn: "sisselogimi*, logi sisse, pierakst*, pieslēg*, prisijung*",
  verify: "kinnitus*, patvirtinimo, apstiprinājuma",
  password: "parool*, salasõna*, slaptažod*",
  reset: "lähtest*, taasta*, atiestat*, atjauno*, atkūr*, atkurti, atstat*",
  choose: "vahet*, muutmi*, mainīt*, nomain*, pakeisti, keitim*",
  link: "lingi*, saite*, saiti, nuorod*",
  account: "kasutaja*, lietotāj*, paskyr*, vartotoj*",
};

export const EASTERN_EUROPEAN: Vocabulary[] = [
  ...[polish, czech, russian, ukrainian, southSlavic],
  ...[baltic, finnish, hungarian, greek, turkish],
];
