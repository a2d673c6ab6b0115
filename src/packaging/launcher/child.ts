// Makes the launcher and its Deno look like one process from outside.
import type { ChildProcess } from "node:child_process";
import { constants } from "node:os";
import process from "node:process";
import { SettingError } from "../../config/parsers.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Copies a server's streams. They are not simply inherited, since a desktop program that runs the launcher on its own
 * Node may give it streams with no file behind them. Without `takesInput`, the child's input is only held open.
 */
export function relayStreams({ stdin, stdout, stderr }: ChildProcess, takesInput: boolean): void {
  // A child that ends without reading all its input has not failed by that.
  stdin!.on("error", () => {});
  if (takesInput) process.stdin.on("error", () => stdin!.end()).pipe(stdin!);
  for (const [from, to] of [[stdout!, process.stdout], [stderr!, process.stderr]] as const) {
    from.pipe(to, { end: false });
    // With nobody left to read, the child ends as when its client leaves: after any mail that is on its way.
    to.on("error", () => {
      from.resume();
      if (from === stdout) stdin!.end();
    });
  }
}

/** Passes signals on until the child has ended, and gives its exit code as a shell would. */
export function exitOf(child: ChildProcess): Promise<number> {
  // On Windows a signal would kill the child outright, and Ctrl+C reaches it through the console.
  const passOn = (signal: NodeJS.Signals): void => void (process.platform === "win32" || child.kill(signal));
  for (const signal of SIGNALS) process.on(signal, passOn);
  child.once("exit", () => SIGNALS.forEach((signal) => process.off(signal, passOn)));
  return new Promise((resolve, reject) => {
    child.once("error", ({ message }) => reject(new SettingError(`Deno could not be started: ${message}`)));
    child.once("close", (code, signal) => resolve(code ?? 128 + constants.signals[signal!]));
  });
}
