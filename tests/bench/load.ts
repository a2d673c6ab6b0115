import type { toolRequest } from "../support/processes.ts";

type Call = ReturnType<typeof toolRequest>;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function onTheWire({ headers, body }: Call) {
  const lines = Object.entries({ ...headers, host: "127.0.0.1", "content-length": encoder.encode(body).length });
  return encoder.encode(
    `POST /mcp HTTP/1.1\r\n${lines.map(([name, value]) => `${name}: ${value}\r\n`).join("")}\r\n${body}`,
  );
}

/** Whether an HTTP response, of which the first `size` bytes have come, is all there. */
function isWhole(text: string, size: number) {
  const length = /^content-length: (\d+)/im.exec(text)?.[1];
  return length ? size >= text.indexOf("\r\n\r\n") + 4 + Number(length) : text.endsWith("0\r\n\r\n");
}

/**
 * Sends requests over 16 connections until `next` gives none, and counts the answers. Raw sockets keep the load
 * cheaper than any server under it. An answer that is not a successful call holding `proof` throws.
 */
export async function load(port: number, next: () => Uint8Array | undefined, proof = '"result"') {
  let answered = 0;
  await Promise.all(Array.from({ length: 16 }, async () => {
    using connection = await Deno.connect({ hostname: "127.0.0.1", port });
    const buffer = new Uint8Array(1 << 17);
    for (let request = next(); request; request = next()) {
      for (let sent = 0; sent < request.length;) sent += await connection.write(request.subarray(sent));
      let text = "";
      for (let size = 0; size === 0 || !isWhole(text, size);) {
        const count = await connection.read(buffer.subarray(size));
        if (!count) throw new Error("The server closed a connection");
        text = decoder.decode(buffer.subarray(0, size += count));
      }
      if (!text.startsWith("HTTP/1.1 200") || text.includes('"isError":true') || !text.includes(proof)) {
        throw new Error(text);
      }
      answered++;
    }
  }));
  return answered;
}

/** A figure of a Linux process, in MiB: `VmRSS` now, or `VmHWM` at its peak. */
export function memoryOf(pid: number, field: "VmRSS" | "VmHWM") {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1]) / 1024;
}

/** The CPU time that a Linux process has taken, in all its threads. The kernel counts it in steps of 10 ms. */
export function cpuMsOf(pid: number) {
  const [user, system] = Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ")[1]!.split(" ").slice(11);
  return 10 * (Number(user) + Number(system));
}

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

/** Prints a finding, and fails the run when it misses its target. */
export function verdict(isMet: boolean, finding: string) {
  console.log(`${isMet ? "met   " : "MISSED"}  ${finding}`);
  if (!isMet) Deno.exitCode = 1;
}
