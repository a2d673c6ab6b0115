/**
 * Names a file in an error, where nothing says that a sender chose the words. A name with room for an instruction or
 * an address is given by its ending alone.
 */
export function fileLabel(filename: string): string {
  if (/^[\p{L}\p{N} ._()-]{1,30}$/u.test(filename)) return `"${filename}"`;
  return `"…${/\.\w{1,5}$/.exec(filename)?.[0] ?? ""}"`;
}
