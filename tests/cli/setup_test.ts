import assert from "node:assert/strict";
import { entryArguments } from "../../src/cli/client_launch.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { VERSION } from "../../src/support/version.ts";
import { INBOX, KEY, MAIL } from "../support/calls.ts";
import { connectStdio, ENV_GRANT, execute, listen, MAIN, ROOT, runMain, tempFolder } from "../support/processes.ts";

/** Gets the launch back out of each printed form, as its client would. */
const READERS = {
  "claude-desktop": (printed: string) => JSON.parse(printed).mcpServers.postern,
  cursor: (printed: string) => JSON.parse(printed).mcpServers.postern,
  gemini: (printed: string) => JSON.parse(printed).mcpServers.postern,
  vscode(printed: string) {
    const [{ id, password }] = JSON.parse(printed).inputs;
    assert.equal(password, true);
    return JSON.parse(printed.replace(`\${input:${id}}`, KEY)).servers.postern;
  },
  codex(printed: string) {
    const [server, env] = printed.split("[mcp_servers.postern.env]")
      .map((table) =>
        Object.fromEntries([...table.matchAll(/^(\w+) = (.*)$/gm)].map(([, key, value]) => [key, JSON.parse(value!)]))
      );
    return { ...server, env };
  },
  async "claude-code"(printed: string) {
    const words = (await execute("sh", ["-c", `claude() { printf '%s\\n' "$@"; }; ${printed}`])).stdout.trimEnd().split(
      "\n",
    );
    const [command, ...args] = words.slice(words.indexOf("--") + 1);
    return {
      command,
      args,
      env: Object.fromEntries(words.filter((_, n) => words[n - 1] === "--env").map((pair) => pair.split("="))),
    };
  },
};

for (const [client, read] of Object.entries(READERS)) {
  Deno.test(`what setup prints for ${client} starts Postern from another project's folder`, async () => {
    await using upstream = listen(createSandbox().fetch);
    await using folder = await tempFolder();
    await Deno.writeTextFile(`${folder.path}/package.json`, '{"dependencies":{"zod":"3"}}');
    const env = {
      RELOOP_BASE_URL: upstream.url,
      RELOOP_API_KEY: "rl_real_secret_key",
      POSTERN_ALLOWED_RECIPIENTS: "a.test,b.test",
    };
    const { stdout } = await runMain(["setup", client, "--toolsets", "send,domains"], env);
    assert.ok(!stdout.includes(env.RELOOP_API_KEY));
    const launch = await read(stdout.replace("YOUR_RELOOP_API_KEY", KEY));
    assert.deepEqual(launch.args.filter((arg: string) => arg.startsWith("--allow")), [
      ENV_GRANT,
      `--allow-net=${upstream.host}`,
      `--allow-read=${ROOT}src`,
    ]);

    await using t = await connectStdio("1.x", { ...launch, cwd: folder.path });
    assert.equal((await t.client.listTools()).tools.length, 5);
    assert.equal((await t.call("list_domains")).domains[0].domain, "sandbox.test");
    await t.fail("email_send", MAIL, "blocked_by_policy");
  });
}

Deno.test("the sandbox's setup has no key and no network, and finds its mail from anywhere", async () => {
  await using folder = await tempFolder();
  await Deno.mkdir(`${folder.path}/it's, mine`);
  await Deno.writeTextFile(`${folder.path}/it's, mine/a.eml`, "Subject: Mine\n\nHello");
  const args = [
    "run",
    "-q",
    ENV_GRANT,
    MAIN,
    "setup",
    "Claude Code",
    "--sandbox",
    "--read-only",
    "--mail",
    "it's, mine",
  ];
  const { stdout } = await execute(Deno.execPath(), args, { cwd: folder.path });
  assert.doesNotMatch(stdout, /allow-net|API_KEY/);
  await using t = await connectStdio("2.x", await READERS["claude-code"](stdout));
  assert.equal((await t.call("read_mailbox", { mailbox: INBOX })).messages[0].subject, "Mine");
  await t.fail("email_send", MAIL, "blocked_by_policy");
});

Deno.test("run from JSR, setup names the package at its version; an unknown client gets the list", async () => {
  assert.deepEqual(entryArguments("https://jsr.example/@postern/mcp/main.ts"), [
    "--no-config",
    `jsr:@postern/mcp@${VERSION}/main`,
  ]);
  const { code, stderr } = await runMain(["setup", "emacs"]);
  assert.match(`${code} ${stderr}`, /^1 .*claude-code, claude-desktop, cursor, codex, vscode, gemini/);
});

Deno.test("setup carries the safety settings over, and asks about strangers wherever mail is read", async () => {
  const launch = async (flags: string[], env = {}) =>
    READERS.cursor((await runMain(["setup", "cursor", ...flags], env)).stdout);
  const [usual, sendOnly, chosen] = await Promise.all([
    launch([]),
    launch(["--toolsets", "send"]),
    launch(["--drafts-only"], { POSTERN_CONFIRM: "risky", POSTERN_MAX_SENDS_PER_HOUR: "5", POSTERN_ATTACH_DIR: "out" }),
  ]);
  assert.deepEqual([usual, sendOnly, chosen].map(({ env }) => env.POSTERN_CONFIRM), [undefined, undefined, "risky"]);
  assert.equal(chosen.env.POSTERN_MAX_SENDS_PER_HOUR, "5");
  assert.match(chosen.env.POSTERN_ATTACH_DIR, /^\/.*\/out$/);
  for (const word of ["--drafts-only", `--allow-read=${chosen.env.POSTERN_ATTACH_DIR}`]) {
    assert.ok(chosen.args.includes(word));
  }
});

Deno.test("setup on an own mailbox grants its two hosts, or one when nothing can be sent, and copies no secret", async () => {
  const env = {
    POSTERN_ACCOUNT: "me@gmail.com",
    POSTERN_PASSWORD: "abcdefghijklmnop",
    POSTERN_HTTP_TOKEN: "t".repeat(40),
  };
  const [sending, drafting] = await Promise.all(
    [[], ["--drafts-only"]].map((flags) => runMain(["setup", "cursor", ...flags], env)),
  );
  assert.match(sending!.stdout, /"--allow-net=imap.gmail.com:993,smtp.gmail.com:465"/);
  assert.match(drafting!.stdout, /"--allow-net=imap.gmail.com:993"/);
  assert.doesNotMatch(sending!.stdout + sending!.stderr, /abcdefgh|tttt|RELOOP_API_KEY/);
});

Deno.test("setup for a hosted server gives its endpoint and a key's place, or leaves signing in to OAuth", async () => {
  const hosted = async (...flags: string[]) => await runMain(["setup", "cursor", "--url", ...flags]);
  assert.deepEqual(READERS.cursor((await hosted("mail.example.com", "--read-only")).stdout), {
    url: "https://mail.example.com/mcp",
    headers: { Authorization: "Bearer YOUR_KEY", "X-MCP-Readonly": "true" },
  });
  assert.deepEqual(READERS.cursor((await hosted("https://example.com/a/mcp", "--oauth")).stdout), {
    url: "https://example.com/a/mcp",
  });
  assert.match((await hosted("http://mail.example.com")).stderr, /--url must be an https URL/);
});

Deno.test("setup copies every setting of an own mailbox, and none of Reloop's", async () => {
  const env = {
    POSTERN_ACCOUNT: "Ada L <ada@example.test>",
    POSTERN_LOGIN: "ada",
    POSTERN_IMAP_URL: "imaps://imap.example.test:993",
    POSTERN_SMTP_URL: "smtp://smtp.example.test:587",
    POSTERN_TIMEOUT_MS: "5000",
    POSTERN_ALIASES: "a@example.test,b@example.test",
    POSTERN_CA_FILE: "/etc/ca.pem",
    POSTERN_SAVE_SENT: "false",
    POSTERN_AUTHSERV_ID: "mx.example.test",
    POSTERN_CONFIRM: "always",
  };
  const { stdout } = await runMain(["setup", "cursor"], { ...env, RELOOP_TIMEOUT_MS: "2000", LOG_LEVEL: "debug" });
  assert.deepEqual(READERS.cursor(stdout).env, { ...env, POSTERN_PASSWORD: "YOUR_APP_PASSWORD" });
});

Deno.test("--name is what every client calls the server, and one that a client could misread is refused", async () => {
  for (const client of Object.keys(READERS)) {
    const { stdout } = await runMain(["setup", client, "--name", "work-mail", "--sandbox"]);
    assert.match(stdout, /"work-mail": \{|^\[mcp_servers\.work-mail\]|user work-mail --/, client);
  }
  const hosted = await runMain(["setup", "vscode", "--name", "team", "--url", "mail.example.com"]);
  assert.equal(JSON.parse(hosted.stdout).servers.team.headers.Authorization, "Bearer ${input:team-secret}");
  assert.match((await runMain(["setup", "codex", "--name", "a.b"])).stderr, /^--name must be up to 32 letters/);
});
