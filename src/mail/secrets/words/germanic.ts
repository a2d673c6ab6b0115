import type { Vocabulary } from "./meaning.ts";

const english: Vocabulary = {
  code: "code, codes, passcode, pass code, pin, token, otp, verification number, security key, login key",
  otherCode: `order, booking, reservation, invoice, receipt, tracking, ticket, reference, ref, case, customer number,
    account number, confirmation number, member number, ending in, ending with, ending, discount, promo*, coupon*, voucher*,
    gift card, referral, checkout, zip, postal, postcode, area code, source code, error, status, exit code, code review,
    meeting, webinar, conference, dial, door, gate, wifi, wi-fi, flight, pickup, suite, box, phone, tel, fax, call, id,
    version, build, commit, port, issue, bug, line, qr code, sort code, swift, product, tax, in order to`,
  signIn: `sign in, sign-in, signin, signing in, sign into, sign you in, log in, log-in, login, logging in, log into,
    log you in, log on, logon, sign on, sign-on, sign up, sign-up, signup`,
  verify: `verif*, authenticat*, reauthenticat*, authoriz*, authoris*, validat*, security, two-factor, two factor,
    2-factor, two-step, 2-step, multi-factor, 2fa, mfa, otp, identity, 3d secure, 3-d secure, it's you, it's really you`,
  confirm: "confirm*, access, activat*, approve, registration, secret",
  oneTime: "one-time, one time, onetime, single-use, single use, temporary, temp, initial, magic, passwordless, otp",
  password: "password*, passphrase",
  reset: "reset*, recover*, forgot*, lost, unlock*, regain",
  choose: "new, change, set, choose, create, update, setup",
  done: "changed, updated, been reset, was reset, successful*",
  link: "link, links, button, url",
  caution: `expire*, expiry, valid for, valid until, only valid, ignore, disregard, not share, don't share, never share,
    with anyone, only be used once, used only once, didn't request, not request, didn't ask, not ask for`,
  account: "account",
};

const german: Vocabulary = {
  code: "*code, *codes, tan, mtan, *schlüssel",
  otherCode: `bestell*, buchung*, rechnung*, auftrag*, sendung*, kundennummer, gutschein*, rabatt*, aktionscode, plz,
    postleitzahl, fehler*, quellcode, kenncode, telefon*`,
  signIn: "anmeld*, anzumelden, einlogg*, einzuloggen, login*, melden sie sich, melde dich",
  verify:
    "verifi*, authentifi*, sicherheit*, zwei-faktor*, identität, bestätigungscode, überprüf*, prüfcode, freigabe*",
  confirm: "bestätig*, zugang*, aktivier*",
  oneTime: "einmal*, temporär*, vorläufig*, vorübergehend*, magisch*, initial*, mtan",
  password: "*passwort*, *kennwort*",
  reset: "zurücksetz*, zurückzusetzen, zurück, *rücksetz*, wiederherstell*, wiederherzustellen, vergessen, entsperr*",
  choose: "neu, neues, neuen, ändern, änderung, festlegen, festzulegen, setzen, vergeben",
  done: "geändert, erfolgreich, aktualisiert",
  link: "*link, schaltfläche",
  caution: "gültig, läuft, verfällt, ignorier*, niemand*, nicht weiter, nicht angefordert",
  account: "*konto, *kontos",
};

const dutch: Vocabulary = {
  otherCode: "korting*, boeking*, factuur*, reservering*, klantnummer, foutcode, broncode, vergadering",
  signIn: "inlog*, in te loggen, aanmeld*, aan te melden",
  verify: "beveiliging*, tweestaps*, identiteit, bevestigingscode",
  confirm: "bevestig*, toegang*, activer*",
  oneTime: "eenmalig*, tijdelijk*",
  password: "*wachtwoord*",
  reset: "herstel*, opnieuw in*, vergeten, ontgrendel*",
  choose: "nieuw, nieuwe, wijzig, wijzigen, instellen, in te stellen, veranderen",
  done: "gewijzigd, veranderd, bijgewerkt",
  link: "knop, koppeling",
  caution: "geldig, verloopt, vervalt, negeer, negeren",
};

/** Swedish, Danish and Norwegian. */
const scandinavian: Vocabulary = {
  code: "*kod, *koden, *kode",
  otherCode:
    `rabat*, kampanj*, kampagne*, ordre*, ordernummer, beställning*, bestilling*, bokning*, faktur*, postnummer,
    kundnummer, kundenummer, sporing*, spårning*, felkod, fejlkode, feilkode`,
  signIn: "logga in, inloggning*, log ind, logge ind, logg inn, logge inn, innlogging*, pålogging*, logge på, logg på",
  verify: `säkerhet*, sikkerhed*, sikkerhet*, autentiser*, godkendelse*, tvåfaktor*, tofaktor*, totrin*, tvåstegs*,
    bekräftelsekod, bekræftelseskode, bekreftelseskode`,
  confirm: "bekräft*, bekræft*, bekreft*, aktiver*",
  oneTime: "engångs*, engangs*, tillfällig*, midlertidig*, magisk*",
  password: "*lösenord*, *adgangskode*, *kodeord*, *passord*",
  reset: "återställ*, nulstil*, gendan*, tilbakestill*, nullstill*, gjenopprett*, glömt, glemt",
  choose: "nytt, ny, nyt, ändra, ændre, endre, byta, skifte",
  done: "ändrats, ändrat, ændret, endret",
  link: "*länk, *länken, *linket, *lenke, *lenken, knappen",
  caution: "giltig*, gyldig*, går ut, upphör, udløber, utløper, ignorer*, bortse, se bort",
};

export const GERMANIC: Vocabulary[] = [english, german, dutch, scandinavian];
