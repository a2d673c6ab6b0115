import type { Passage } from "./passage.ts";
import { Meaning } from "./words/meaning.ts";

const { caution, choose, done, link, oneTime, password, reset, signIn } = Meaning;
const SECRET_PATH = /reset|recover|magic|passwordless|password\/edit|email-login/i;
const TOKEN = /…|(?=[a-z_-]{0,30}\d)\w{16}/i;

export function holdsLink(subject: Passage, body: Passage): boolean {
  const links = body.links.filter(({ url }) => TOKEN.test(url));
  if (links.length === 0) return false;
  if (links.some(({ url }) => SECRET_PATH.test(url))) return true;
  const offers = (part: Passage): boolean =>
    part.pairs(password, reset | choose, 30, done).length + part.pairs(signIn, link | oneTime, 40).length > 0;
  return offers(subject) || offers(body) && body.says(caution);
}
