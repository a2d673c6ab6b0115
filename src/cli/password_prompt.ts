import { SettingError } from "../config/parsers.ts";

const MAX_LENGTH = 4096;
const [CTRL_C, CTRL_D, CTRL_U] = ["\x03", "\x04", "\x15"];
/** An escape sequence, as from an arrow key or around a paste, or else one character. */
// deno-lint-ignore no-control-regex
const KEY = /\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)?|./gsu;

async function* keys(): AsyncGenerator<string> {
  const [buffer, decoder] = [new Uint8Array(MAX_LENGTH), new TextDecoder()];
  for (let size = await Deno.stdin.read(buffer); size !== null; size = await Deno.stdin.read(buffer)) {
    yield* decoder.decode(buffer.subarray(0, size), { stream: true }).match(KEY) ?? [];
  }
}

async function readLine(isTyped: boolean): Promise<string | undefined> {
  const line: string[] = [];
  for await (const key of keys()) {
    if (key === "\r" || key === "\n") return line.join("");
    if (!isTyped || !/^(?!\t)\p{Cc}/u.test(key)) line.push(key);
    else if (key === CTRL_C || key === CTRL_D) return undefined;
    else if (key === CTRL_U) line.length = 0;
    else if (key === "\x7f" || key === "\b") line.pop();
    if (line.length > MAX_LENGTH) throw new SettingError(`A password has ${MAX_LENGTH} characters at most.`);
  }
  return isTyped ? undefined : line.join("");
}

/** One line from the terminal without echo, or from a pipe. Undefined when the person breaks off. */
export async function askPassword(prompt: string): Promise<string | undefined> {
  if (!Deno.stdin.isTerminal()) return await readLine(false);
  const write = (text: string): number => Deno.stderr.writeSync(new TextEncoder().encode(text));
  // Echo goes off first, so that nothing which is typed as soon as the prompt shows can appear.
  Deno.stdin.setRaw(true);
  try {
    write(prompt);
    return await readLine(true);
  } finally {
    Deno.stdin.setRaw(false);
    write("\n");
  }
}
