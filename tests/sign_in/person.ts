// A person at the command line, with a state folder of their own. Each command may reach loopback and nothing else.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { connectStdio, ENV_GRANT, MAIN, spawn, tempFolder } from "../support/processes.ts";

type Env = Record<string, string>;

export function without(env: Env, ...names: string[]) {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

export async function startPerson(denoFlags: string[] = []) {
  const home = await tempFolder();
  const folder = `${home.path}/state`;
  const base = { POSTERN_STATE_DIR: folder };
  const grants = [ENV_GRANT, "--allow-read", `--allow-write=${folder}`, "--allow-net=localhost,127.0.0.1"];
  const commandLine = (args: string[]) => ["run", "-q", "--no-prompt", ...denoFlags, ...grants, MAIN, ...args];
  /** All that the commands have printed. */
  const printed: string[] = [];

  function start(command: string, args: string[], env: Env) {
    const { child, finished, stderr } = spawn(command, args, { ...base, ...env });
    let stdout = "";
    let isOver = false;
    const ended = child.stdout.pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => void (stdout += text) })).then(async () => {
        const { code } = await finished;
        isOver = true;
        printed.push(stdout, stderr());
        return { code, stdout, all: stdout + stderr() };
      });
    const input = child.stdin.getWriter();
    const close = () => input.close().catch(() => {});
    let seen = 0;
    return {
      close,
      type: (text: string) => input.write(new TextEncoder().encode(text)).catch(() => {}),
      ended: () => ended.finally(close),
      /** The next match on stdout, once there is one. */
      async shows(pattern: RegExp) {
        while (!pattern.test(stdout.slice(seen))) {
          assert.ok(!isOver, `It ended without ${pattern}: ${stdout}${stderr()}`);
          await new Promise((resolve) => setTimeout(resolve, 10));
        }
        const match = pattern.exec(stdout.slice(seen))!;
        seen += match.index + match[0].length;
        return match;
      },
    };
  }

  async function run(args: string[], env: Env = {}, input = "") {
    const running = start(Deno.execPath(), commandLine(args), env);
    await running.type(input);
    await running.close();
    return await running.ended();
  }

  /** What `setup` prints, as a client would read it. */
  async function setUp(env: Env = {}, ...flags: string[]) {
    const { code, stdout, all } = await run(["setup", "cursor", ...flags], env);
    assert.equal(code, 0, all);
    return JSON.parse(stdout).mcpServers.postern as { args: string[]; env: Env };
  }

  const loginFiles = () =>
    readdirSync(folder).filter((name) => name.endsWith(".json")).map((name) => `${folder}/${name}`);
  return {
    folder,
    printed,
    run,
    setUp,
    loginFiles,
    stored: () => JSON.parse(readFileSync(loginFiles()[0]!, "utf8")),
    start: (args: string[], env: Env = {}) => start(Deno.execPath(), commandLine(args), env),
    /** The same in a pseudo-terminal, which util-linux's `script` provides. */
    startInTerminal(args: string[], env: Env = {}) {
      const line = [Deno.execPath(), ...commandLine(args)].map((word) => `'${word}'`).join(" ");
      return start("script", ["-qec", `${line}; code=$?; stty -a; exit $code`, "/dev/null"], env);
    },
    /** A server that is started as `setup` says, under those very grants. */
    async serve(env: Env = {}, ...flags: string[]) {
      const launch = await setUp({}, ...flags);
      const quick = { POSTERN_CONFIRM: "never", POSTERN_SAVE_SENT: "true" };
      return await connectStdio("2.x", { ...launch, env: { ...launch.env, ...quick, ...env } });
    },
    [Symbol.asyncDispose]: home[Symbol.asyncDispose],
  };
}

export const HAS_TERMINAL = Deno.build.os === "linux" &&
  await Deno.stat("/usr/bin/script").then(() => true, () => false);
