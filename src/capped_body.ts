/**
 * A whole body, or undefined as soon as it is known to pass `maxBytes`; the rest is then left unread. Chunks stay
 * bytes until the end, so that a body which is refused never fills the JavaScript heap.
 */
export async function readCapped(
  { body, headers }: Request | Response,
  maxBytes: number,
): Promise<Uint8Array | undefined> {
  if (Number(headers.get("content-length")) > maxBytes) return undefined;
  const reader = body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let next = await reader?.read(); next && !next.done; next = await reader!.read()) {
    size += next.value.length;
    if (size > maxBytes) return void reader!.releaseLock();
    chunks.push(next.value);
  }
  if (chunks.length === 1) return chunks[0];
  const bytes = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}
