// Runs the own-mailbox tests on a real mail server, or says plainly that it is not installed.
//   deno run -A tests/checks/real_server.ts [dovecot|cyrus] [TEST FILES OR FOLDERS]
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const SERVERS: Record<string, { programs: string[]; packages: string }> = {
  dovecot: {
    programs: ["/usr/sbin/dovecot", "/usr/lib/dovecot/imap", "/usr/lib/dovecot/submission"],
    packages: "dovecot-imapd dovecot-submissiond",
  },
  cyrus: {
    programs: ["/usr/lib/cyrus/bin/imapd", "/usr/sbin/saslpasswd2"]
      .map((path) => (Deno.env.get("POSTERN_TEST_CYRUS") ?? "") + path),
    packages: "cyrus-imapd sasl2-bin libsasl2-modules",
  },
};
const SUITES = ["tests/imap", "tests/smtp", "tests/behaviour"];

const [kind = "dovecot", ...chosen] = Deno.args;
const server = SERVERS[kind];
if (!server) throw new Error(`The server must be one of ${Object.keys(SERVERS).join(", ")}.`);

if (server.programs.every((path) => existsSync(path))) {
  const grants = ["--allow-env", "--allow-read", "--allow-write", "--allow-run", "--allow-net=127.0.0.1,localhost"];
  const { code } = await new Deno.Command(Deno.execPath(), {
    args: [
      "test",
      "--config=tests/deno.json",
      "--no-check",
      "--parallel",
      ...grants,
      ...chosen.length > 0 ? chosen : SUITES,
    ],
    cwd: fileURLToPath(new URL("../..", import.meta.url)),
    // Much of these tests' time is spent waiting.
    env: { POSTERN_TEST_SERVER: kind, DENO_JOBS: "3" },
  }).spawn().status;
  Deno.exitCode = code;
} else {
  console.log(`SKIPPED: nothing was run on ${kind}, which is not installed (apt-get install ${server.packages}).`);
}
