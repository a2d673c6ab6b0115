/** A body up to this size is small enough to be read, and held, without being counted as it arrives. */
export const SMALL_BODY_BYTES = 32 * 1024;
const CHUNK_BYTES = 16 * 1024;
const decoder = new TextDecoder();

/** The size of a body where HTTP itself holds it to the declared length, which it does unless an encoding applies. */
export function exactSize({ headers }: Request | Response): number | undefined {
  const declared = parseInt(headers.get("content-length") ?? "");
  return declared >= 0 && !headers.has("content-encoding") && !headers.has("transfer-encoding") ? declared : undefined;
}

/** Decodes bytes that `readCapped` gave, and frees them. The garbage collector would let hundreds of megabytes pile up. */
export function takeText(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  if (bytes.length > SMALL_BODY_BYTES) (bytes.buffer as ArrayBuffer).transfer(0);
  return text;
}

/** Room for a body to grow in. A large one gets a resizable buffer, whose memory goes back to the system when freed. */
function grown(buffer: ArrayBuffer, size: number, maxBytes: number): ArrayBuffer {
  if (buffer.resizable) {
    buffer.resize(size);
    return buffer;
  }
  if (size <= SMALL_BODY_BYTES) return buffer.transfer(size);
  const larger = new ArrayBuffer(size, { maxByteLength: maxBytes });
  new Uint8Array(larger).set(new Uint8Array(buffer));
  return larger;
}

interface ChunkReader {
  read(): Promise<ReadableStreamReadResult<Uint8Array>>;
  cancel(): Promise<void>;
}

/** Reads each chunk over the last. Left to itself Deno takes 64 kB for every read, even one that waits for ever. */
export function chunkReader(body: ReadableStream<Uint8Array>): ChunkReader {
  let reader: ReadableStreamBYOBReader;
  try {
    reader = body.getReader({ mode: "byob" });
  } catch {
    // Only a stream of bytes, such as a socket's, can fill a given buffer.
    return body.getReader();
  }
  let buffer = new ArrayBuffer(CHUNK_BYTES);
  return {
    async read(): Promise<ReadableStreamReadResult<Uint8Array>> {
      const result = await reader.read(new Uint8Array(buffer));
      if (!result.done) buffer = result.value.buffer;
      return result;
    },
    cancel: () => reader.cancel(),
  };
}

/**
 * A whole body, or undefined as soon as it is known to pass `maxBytes`; the rest is then dropped. Memory is taken
 * as the bytes arrive, never on the word of a header. `wait` stands between it and each read, and may throw to stop it.
 */
export async function readCapped(
  message: Request | Response,
  maxBytes: number,
  wait: <T>(read: Promise<T>, sizeSoFar: number) => Promise<T> = (read) => read,
  size: number | undefined = exactSize(message),
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  if ((size ?? parseInt(message.headers.get("content-length") ?? "")) > maxBytes) return undefined;
  // One read is faster than a stream.
  if ((size ?? Infinity) <= SMALL_BODY_BYTES || !message.body) {
    const bytes = new Uint8Array(await wait(message.arrayBuffer(), 0));
    return bytes.length > maxBytes ? undefined : bytes;
  }
  const reader = chunkReader(message.body);
  let buffer = new ArrayBuffer(0);
  try {
    while (true) {
      const filled = buffer.byteLength;
      const { done, value } = await wait(reader.read(), filled);
      if (done) return new Uint8Array(buffer).slice();
      if (filled + value.length > maxBytes) return undefined;
      buffer = grown(buffer, filled + value.length, maxBytes);
      new Uint8Array(buffer).set(value, filled);
    }
  } finally {
    if (buffer.resizable) buffer.resize(0);
    reader.cancel().catch(() => {});
  }
}
