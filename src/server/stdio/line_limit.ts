import { Buffer } from "node:buffer";
import { Transform } from "node:stream";

/** The longest message over stdio, with its line break. */
export const MAX_LINE_BYTES = 10 * 1024 * 1024;

/** How much of each end of an over-long line is kept, to find its id in. */
const EDGE_BYTES = 512;
const NEWLINE = 10;

// Clients write the id before or after `params`. Only plain members may lie between it and the object's edge, so an
// `id` among the arguments is never taken for it.
const PLAIN = String.raw`(?:"(?:[^"\\]|\\.)*"|-?\d+)`;
const MEMBER = String.raw`\s*"\w+"\s*:\s*${PLAIN}\s*`;
const ID = String.raw`\s*"id"\s*:\s*(${PLAIN})\s*`;
const ID_FIRST = new RegExp(String.raw`^\s*\{(?:${MEMBER},)*${ID},`);
const ID_LAST = new RegExp(String.raw`,${ID}(?:,${MEMBER})*\}\s*$`);

function idOf(head: Buffer, tail: Buffer): string | number | null {
  try {
    return JSON.parse((ID_FIRST.exec(head.toString()) ?? ID_LAST.exec(tail.toString()))?.[1] ?? "null");
  } catch {
    return null;
  }
}

/** Passes whole lines on. A line past the limit is dropped, and `onTooLong` gets its JSON-RPC id, or null. */
export function limitLines(onTooLong: (id: string | number | null) => void): Transform {
  let parts: Buffer[] = [];
  let size = 0;
  let head: Buffer | undefined;

  function add(part: Buffer): void {
    parts.push(part);
    size += part.length;
    if (size <= MAX_LINE_BYTES) return;
    const whole = Buffer.concat(parts);
    head ??= Buffer.from(whole.subarray(0, EDGE_BYTES));
    parts = [whole.subarray(-EDGE_BYTES)];
  }

  return new Transform({
    // Each line stays a chunk of its own.
    readableObjectMode: true,
    transform(chunk: Buffer, _encoding, done): void {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        add(chunk.subarray(start, end + 1));
        if (head) onTooLong(idOf(head, parts[0]!));
        else this.push(Buffer.concat(parts));
        [parts, size, head, start] = [[], 0, undefined, end + 1];
      }
      if (start < chunk.length) add(chunk.subarray(start));
      done();
    },
  });
}
