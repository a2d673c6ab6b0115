import { CannotRead } from "../limits.ts";
import type { Engine } from "./engine.ts";

const LOAD_ERRORS = new Map([
  [4, "it is encrypted and needs a password"],
  [5, "it is encrypted for certain readers only"],
]);

/** An open PDF. */
export interface Document {
  engine: Engine;
  handle: number;
  /** The handle through which its form fields are read. */
  form: number;
  /** The address of the key "Contents". */
  contentsKey: number;
}

/** Opens the PDF that these parts make up. They are copied, and not needed afterwards. */
export function openDocument(engine: Engine, parts: Uint8Array[]): Document {
  const { call } = engine;
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const address = call.malloc(length);
  let at = address;
  for (const part of parts) {
    engine.bytes(at, part.length).set(part);
    at += part.length;
  }
  const handle = call.FPDF_LoadMemDocument(address, length, 0);
  if (!handle) throw new CannotRead(LOAD_ERRORS.get(call.FPDF_GetLastError()) ?? "it is damaged");
  // An FPDF_FORMFILLINFO of version 2, with none of its callbacks set.
  const formInfo = new Uint8Array(256).fill(2, 0, 1);
  const form = call.FPDFDOC_InitFormFillEnvironment(handle, engine.put(formInfo));
  return { engine, handle, form, contentsKey: engine.key("Contents") };
}
