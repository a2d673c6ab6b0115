import { createHash } from "node:crypto";
import type { Wording } from "../../../backend/provider.ts";
import { GRANT_SECONDS } from "../../../config/settings.ts";
import { escapeHtml } from "../../../support/html.ts";
import type { Access } from "./access.ts";
import { isLocal } from "./redirects.ts";

/** What the consent page shows. */
export interface Consent {
  publicUrl: string;
  wording: Wording;
  /** What the client calls itself, which nobody has checked. */
  clientName?: string;
  redirect: URL;
  /** Narrowest first. */
  choices: Access[];
  /** Why the form is shown again. The key is never put back in it. */
  retry?: { status: number; problem: string; isKeyWrong: boolean; chosen?: Access };
}

const LABELS: Record<Access, [name: string, meaning: string]> = {
  read: ["Read only", "It can read everything, and cannot change or send anything."],
  draft: ["Drafts only", "It can also change and delete things, and write drafts for you to send."],
  send: ["Full access", "It can also send mail as you."],
};

const STYLE = `
:root { color-scheme: light dark; font: 100%/1.5 system-ui, sans-serif }
main { max-width: 32rem; margin: 2rem auto; padding: 0 .75rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; line-height: 1.25 }
fieldset { border: 0; margin: 1.25rem 0; padding: 0 }
legend, [for=key] { font-weight: bold; padding: 0 }
fieldset label { display: flex; gap: .75rem; padding: .4rem 0 }
[type=radio] { flex: none; width: 1.25rem; height: 1.25rem; margin: .15rem 0 0 }
small { display: block; font-size: .9rem }
#key { box-sizing: border-box; width: 100%; margin-top: .4rem; padding: .6rem; font: inherit }
button { margin: 0 .5rem .5rem 0; padding: .6rem 1.5rem; border: 1px solid; border-radius: .3rem; font: inherit }
button:first-child { background: #1a56c4; border-color: #1a56c4; color: white }
[role=alert] { margin: .5rem 0; padding: .6rem .75rem; border-left: .3rem solid #d33; background: #d332 }
`;

const HEADERS = {
  "content-type": "text/html; charset=utf-8",
  // There is no `form-action`: Chromium applies it to the redirect that follows, and to any that the client adds.
  "content-security-policy": [
    "default-src 'none'",
    `style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'`,
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "x-frame-options": "DENY",
  "x-content-type-options": "nosniff",
  // Under `no-referrer`, the form would be posted with `Origin: null`.
  "referrer-policy": "same-origin",
};

function page(status: number, title: string, content: string): Response {
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
<main>
<h1>${title}</h1>
${content}
</main>
</html>`;
  return new Response(html, { status, headers: HEADERS });
}

function whereTo(redirect: URL): string {
  const host = escapeHtml(redirect.host);
  if (isLocal(redirect)) return `a program on this computer, at <strong>${host}</strong>`;
  if (redirect.protocol === "https:") return `<strong>${host}</strong>`;
  return `the app that opens <strong>${escapeHtml(redirect.protocol)}//${host}</strong>`;
}

function choice(access: Access, isChosen: boolean): string {
  const [name, meaning] = LABELS[access];
  return `<label><input type="radio" name="access" value="${access}"${isChosen ? " checked" : ""}>
<span>${name} <small>${meaning}</small></span></label>`;
}

/** A problem stands by the field, which takes the focus: on a phone, the top of the page is a screen away from it. */
function keyField({ credential }: Wording, retry: Consent["retry"]): string {
  const problem = retry ? `<p role="alert" id="problem">${escapeHtml(retry.problem)}</p>` : "";
  const state = retry ? 'aria-describedby="problem hint" autofocus' : 'aria-describedby="hint"';
  const validity = retry?.isKeyWrong ? ' aria-invalid="true"' : "";
  return `<label for="key">Key</label>
<small id="hint">Paste ${escapeHtml(credential)}, never your mail password. The app cannot read it.</small>
${problem}
<input id="key" name="key" type="password" required autocomplete="off" ${state}${validity}>`;
}

/** The page on which a person gives a key and chooses what an app may do with it. */
export function consentPage({ publicUrl, wording, clientName, redirect, choices, retry }: Consent): Response {
  const app = clientName ? `An app that calls itself <strong><bdi>${escapeHtml(clientName)}</bdi></strong>` : "An app";
  // Sending cannot be undone, so it is never the choice that a hurried person gets.
  const chosen = retry?.chosen ?? choices.findLast((access) => access !== "send");
  const content = `<p>${app} wants to use your email through Postern at ${escapeHtml(new URL(publicUrl).host)}.</p>
<p>Access goes to ${whereTo(redirect)}. You will be sent there next.
Go on only if you started this sign-in yourself.</p>
<form method="post">
<fieldset>
<legend>What may it do?</legend>
${choices.map((access) => choice(access, access === chosen)).join("\n")}
</fieldset>
${keyField(wording, retry)}
<p><button>Allow</button> <button name="deny" value="yes" formnovalidate>Cancel</button></p>
</form>
<p><small>Access lasts ${GRANT_SECONDS / 86_400} days. To end it sooner, delete or replace the key.</small></p>`;
  return page(retry?.status ?? 200, "Connect an app to your email", content);
}

/** The page for a sign-in that cannot go on, and cannot safely be sent back to the app. */
export function errorPage(status: number, problem: string): Response {
  return page(
    status,
    "This sign-in cannot go on",
    `<p role="alert">${escapeHtml(problem)}</p><p>No access was given.</p>`,
  );
}
