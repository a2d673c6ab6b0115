import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

export async function output(command: string, ...args: string[]) {
  const { success, stdout, stderr } = await new Deno.Command(command, { args }).output();
  if (!success) throw new Error(`${command} failed: ${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout).trim();
}

/** Whom a server runs as. Mail servers refuse to run as root, so root hands them to `standIn`. */
export async function serverUser(standIn: string) {
  const isRoot = await output("id", "-u") === "0";
  const who = isRoot ? [standIn] : [];
  const [user, group] = await Promise.all([output("id", "-un", ...who), output("id", "-gn", ...who)]);
  return { isRoot, user, group };
}

/** From below the range that the system hands out, so that no other socket takes it before the server has started. */
export function freePort(): number {
  try {
    using listener = Deno.listen({ hostname: "127.0.0.1", port: randomInt(10_000, 32_000) });
    return listener.addr.port;
  } catch (error) {
    if (error instanceof Deno.errors.AddrInUse) return freePort();
    throw error;
  }
}

async function isListening(port: number) {
  const connection = await Deno.connect({ hostname: "127.0.0.1", port }).catch(() => undefined);
  connection?.close();
  return connection !== undefined;
}

/** Starts a server that stays in the foreground, waits for its ports, and returns the way to stop it. */
export async function startDaemon(
  commandLine: string[],
  { isRoot, user, group }: Awaited<ReturnType<typeof serverUser>>,
  directory: string,
  ports: number[],
) {
  if (isRoot) await output("chown", "-R", `${user}:${group}`, directory);
  const dropRoot = isRoot ? ["setpriv", "--reuid", user, "--regid", group, "--clear-groups"] : [];
  const log = `${directory}/daemon.log`;
  // Its children would hold a pipe open after it has gone, so its output goes to a file.
  const args = ["-c", 'exec "$@" >"$0" 2>&1', log, ...dropRoot, ...commandLine];
  const child = new Deno.Command("sh", { args, stdin: "null" }).spawn();
  let isRunning = true;
  const ended = child.status.then(() => isRunning = false);
  while ((await Promise.all(ports.map(isListening))).includes(false)) {
    if (!isRunning) throw new Error(`${commandLine[0]} did not start: ${await Deno.readTextFile(log)}`);
    await sleep(20);
  }
  return async () => {
    if (isRunning) child.kill();
    await ended;
  };
}
