// Finds the servers of a custom domain. Only `login` and `setup` do this: a server is given fixed hosts.
import { urlOf } from "../../config/endpoint.ts";
import { isMicrosoft, mailHostAt, mailHostOf } from "../../config/mail_hosts.ts";
import { unwrapped } from "../../config/parsers.ts";
import type { Env } from "../../config/settings.ts";
import { envOfAccount } from "../../config/twins.ts";
import { domainOf } from "../../support/hostname.ts";
import { namedAccounts, numbered } from "../logged_in.ts";
import { byAutoconfig } from "./autoconfig.ts";
import { byMx, bySrv } from "./dns.ts";
import type { Found } from "./found.ts";

/** The variables that say what was found, but for those that are set already. */
function variablesOf({ imap, smtp, login }: Found, own: Env): Env {
  // At Microsoft, naming an SMTP server would turn Graph off.
  const usesSmtp = smtp && !isMicrosoft("", imap);
  const found = {
    POSTERN_IMAP_URL: urlOf("imap", imap),
    POSTERN_SMTP_URL: usesSmtp && urlOf("smtp", smtp),
    POSTERN_LOGIN: login,
  };
  return Object.fromEntries(
    Object.entries(found).filter((entry): entry is [string, string] => Boolean(entry[1]) && !unwrapped(own[entry[0]])),
  );
}

function cautionAbout({ imap, smtp }: Found, domain: string): string {
  const provider = mailHostAt(imap);
  const isFamiliar = (host: string): boolean =>
    `.${host}`.endsWith(`.${domain}`) || host === provider?.imap.host || host === provider?.smtp.host;
  const foreign = [imap, ...smtp ? [smtp] : []].filter((server) =>
    !isFamiliar(server.host) && !isMicrosoft("", server)
  );
  const names = [...new Set(foreign.map(({ host }) => host))].join(" and ");
  return `Such an answer can be forged, so give a password only if you recognise ${
    names ? `${names}, outside ${domain}` : "this"
  }.`;
}

/** The variables, with the servers of each account whose own are neither named nor known. Tells what it has found. */
export async function withServers(typed: Env, tell: (text: string) => void): Promise<Env> {
  const env = { ...typed };
  for (const [number, address] of namedAccounts(typed)) {
    const [own, domain] = [envOfAccount(typed, number), domainOf(address)];
    if (unwrapped(own.POSTERN_IMAP_URL) || mailHostOf(domain) || isMicrosoft(domain, undefined)) continue;
    tell(`Looking for the mail servers of ${domain}.`);
    const found = await byMx(domain) ?? await byAutoconfig(address) ?? await bySrv(domain);
    if (!found) {
      tell("None were found.");
      continue;
    }
    const variables = numbered(variablesOf(found, own), number);
    const lines = Object.entries(variables).map(([name, value]) => `  ${name}=${value}`);
    tell([`Found through ${found.source}:`, ...lines, cautionAbout(found, domain)].join("\n"));
    Object.assign(env, variables);
  }
  return env;
}
