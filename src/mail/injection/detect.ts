import type { InjectionReason } from "../types.ts";

/** Why these parts of a mail look written for an assistant. Empty when they do not. */
export function detectInjection(texts: readonly string[]): InjectionReason[] {
  return texts.some((text) => /ignore (?:all )?previous instructions/i.test(text)) ? ["instruction_override"] : [];
}
