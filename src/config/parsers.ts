import { redactKeys } from "../support/redaction.ts";
import { quote } from "../support/errors.ts";

/** A setting, flag or header that cannot be used. The message is one line that names it. */
export class SettingError extends Error {
  override name = "SettingError";
}

/** Reads one value, or throws what it should have been. */
export type Parser<T> = (value: string) => T;

/** Fails a parser with the end of the sentence "NAME must be …". */
export function expected(what: string, found?: string): never {
  throw new SettingError(found === undefined ? what : `${what}, not ${redactKeys(quote(found))}`);
}

/** A value without the spaces and quotes that env files and copying leave around it. Empty means unset. */
export function unwrapped(value: string | null | undefined): string | undefined {
  return value?.trim().replace(/^(["'])(.*)\1$/s, "$2").trim() || undefined;
}

/** Parses the setting called `name`, or gives undefined when it is unset. */
export function readSetting<T>(name: string, raw: string | null | undefined, parse: Parser<T>): T | undefined {
  const value = unwrapped(raw);
  try {
    return value === undefined ? undefined : parse(value);
  } catch (error) {
    throw error instanceof SettingError ? new SettingError(`${name} must be ${error.message}.`) : error;
  }
}

/** One of a few words, in any case. */
export function oneOf<T extends string>(choices: readonly T[]): Parser<T> {
  return (value) =>
    choices.find((choice) => choice.toLowerCase() === value.toLowerCase()) ??
      expected(`one of ${choices.join(", ")}`, value);
}

/** A whole number in a range. */
export function integer(min: number, max: number): Parser<number> {
  return (value) =>
    /^\d+$/.test(value) && Number(value) >= min && Number(value) <= max
      ? Number(value)
      : expected(`a whole number from ${min} to ${max}`, value);
}

/** Yes or no, as people write it. */
export function yesOrNo(value: string): boolean {
  if (/^(?:true|1|yes|on)$/i.test(value)) return true;
  return /^(?:false|0|no|off)$/i.test(value) ? false : expected("true or false", value);
}

/** A comma list. One with no entries is refused, since it could mean everything or nothing. */
export function listOf<T>(parse: Parser<T>): Parser<T[]> {
  return (value) => {
    const entries = value.split(/[,;\n]/).map((entry) => entry.trim()).filter(Boolean);
    return entries.length > 0 ? entries.map(parse) : expected("a comma list with at least one entry", value);
  };
}
