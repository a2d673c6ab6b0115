/**
 * A whole body, or undefined as soon as it is known to pass `maxBytes`; the rest is then left unread. Chunks stay
 * bytes until the end, so that a body which is refused never fills the JavaScript heap.
 */
export async function readCapped(message: Request | Response, maxBytes: number): Promise<Uint8Array | undefined> {
  const { headers } = message;
  const declared = parseInt(headers.get("content-length") ?? "");
  if (declared > maxBytes) return undefined;
  // HTTP itself holds a body to its declared length unless an encoding applies, and one read is faster than a stream.
  if (declared >= 0 && !headers.has("content-encoding") && !headers.has("transfer-encoding")) {
    const bytes = new Uint8Array(await message.arrayBuffer());
    return bytes.length > maxBytes ? undefined : bytes;
  }
  const reader = message.body?.getReader();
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
