import type { ShapedMessage } from "../mail/mod.ts";
import type { BodyInput, FileLabel } from "./types.ts";

const ENCRYPTED = "[This message is encrypted, so its text cannot be read.]";
const PGP_BLOCK = /^\s*-----BEGIN PGP MESSAGE-----[^]*-----END PGP MESSAGE-----\s*$/;

/** S/MIME uses one type for mail that is encrypted and for mail that is signed and sealed in the signature. */
function isSealed({ filename, contentType }: FileLabel): boolean {
  return /pkcs7-mime/i.test(contentType) || /^smime\.p7m$/i.test(filename);
}

function isEncrypted({ filename, contentType }: FileLabel): boolean {
  return /pgp-encrypted|rpmsg/i.test(contentType) || /^(?:encrypted\.asc|message\.rpmsg)$/i.test(filename);
}

function whyEmpty({ removed }: ShapedMessage, { attachments }: BodyInput): string {
  if (attachments.some(isEncrypted)) return ENCRYPTED;
  if (attachments.some(isSealed)) return "[This message is encrypted or sealed with S/MIME, so it cannot be read.]";
  if (removed.includes("quoted_history") || removed.includes("signature")) {
    return "[This message has no new text, only quoted history or a signature.]";
  }
  if (attachments.length > 0) return "[This message has no text, only attachments.]";
  if (removed.includes("hidden_text")) return "[This message shows no text: all that it has is hidden.]";
  if (removed.includes("images")) return "[This message has no text, only pictures.]";
  return "[This message has no text: it was sent empty, or it is malformed and could not be read.]";
}

/** The shaped body or, where it has no words to read, a notice that says why. */
export function explained(shaped: ShapedMessage, input: BodyInput): string {
  if (shaped.pictures) return `[This message has no text, only pictures.]\n${shaped.body}`.trimEnd();
  if (PGP_BLOCK.test(shaped.body)) return ENCRYPTED;
  return shaped.body.trim() === "" ? whyEmpty(shaped, input) : shaped.body;
}
