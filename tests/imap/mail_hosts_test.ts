// These only read settings. Nothing here connects to the hosts that it names.
import assert from "node:assert/strict";
import { readConfig } from "../../mod.ts";

const account = (domain: string, env = {}) => readConfig({ POSTERN_ACCOUNT: `ada@${domain}`, ...env }).accounts![0];

Deno.test("a provider's other domains and regions lead to its servers", () => {
  const domainsByHosts = {
    "imap.mail.yahoo.com smtp.mail.yahoo.com": "myyahoo.com yahoo.se yahoo.co.nz cox.net",
    "imap.aol.com smtp.aol.com": "verizon.net netscape.net cs.com compuserve.com aol.de aol.fr aol.co.uk",
    "imap.mail.att.net outbound.att.net": "att.net sbcglobal.net bellsouth.net",
    "imap.gmx.net mail.gmx.net": "gmx.eu gmx.org gmx.info gmx.biz",
    "imap.gmx.com mail.gmx.com": "gmx.com gmx.us gmx.co.uk gmx.fr gmx.es",
    "imap.web.de smtp.web.de": "web.de",
    "imap.mail.com smtp.mail.com": "mail.com",
    "imap.126.com smtp.126.com": "126.com",
    "imap.yeah.net smtp.yeah.net": "yeah.net",
    "imap.zoho.com smtp.zoho.com": "zoho.com zohomail.com",
    "imap.zoho.eu smtp.zoho.eu": "zoho.eu zohomail.eu",
    "imap.zoho.com.au smtp.zoho.com.au": "zohomail.com.au",
  };
  for (const [hosts, domains] of Object.entries(domainsByHosts)) {
    for (const { imap, smtp } of domains.split(" ").map((domain) => account(domain))) {
      assert.equal(`${imap.host} ${smtp!.host}`, hosts);
    }
  }
  assert.equal(account("web.de").login, "ada");
  assert.equal(account("example.test", { POSTERN_IMAP_URL: "imappro.zoho.eu" }).smtp!.host, "smtppro.zoho.eu");
  assert.throws(() => account("windowslive.com"), /Microsoft.*OAuth/);
  for (const domain of ["webxde.test", "email.com", "zoho.com.test"]) {
    assert.throws(() => account(domain), /must be set/);
  }
});
