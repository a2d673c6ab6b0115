import { toolRequest } from "./processes.ts";

/** Sends the start of a body to a server on loopback, and then nothing more. */
export async function stallUpload(url: string, key: string, declared: number, start: Uint8Array) {
  const connection = await Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(url).port) });
  const headers = {
    ...toolRequest("list_domains", {}, { key }).headers,
    host: "127.0.0.1",
    "content-length": declared,
  };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  await connection.write(new TextEncoder().encode(`POST /mcp HTTP/1.1\r\n${lines.join("")}\r\n`));
  const reply = new Uint8Array(1024);
  // A server that has refused may stop reading, or hang up.
  const answer = connection.read(reply).then((size) => new TextDecoder().decode(reply.subarray(0, size ?? 0)), String);
  const write = async () => {
    for (let sent = 0; sent < start.length;) sent += await connection.write(start.subarray(sent));
  };
  await Promise.race([write().catch(() => {}), answer]);
  return { answer, [Symbol.dispose]: () => connection.close() };
}
