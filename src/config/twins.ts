// A further account's settings are those of the first with a number in them, as in POSTERN_2_PASSWORD.
import { SettingError, unwrapped } from "./parsers.ts";
import { type Env, SETTINGS } from "./settings.ts";

/** The numbers that further accounts can have. */
export const FURTHER_NUMBERS: readonly number[] = [2, 3, 4, 5, 6, 7, 8, 9];

/** A setting, or a twin of one. */
export type NamedSetting = Omit<typeof SETTINGS[number], "name"> & { name: string };

const TWINNED = SETTINGS.filter(({ hasTwins }) => hasTwins);

/** What a setting is called for the account with this number. The first account has the number 1. */
export function twinName(name: string, number: number): string {
  return number === 1 ? name : name.replace(/^POSTERN_/, `POSTERN_${number}_`);
}

/** The settings of the further account with this number. */
export function twinsOf(number: number): NamedSetting[] {
  return TWINNED.map((setting) => ({ ...setting, name: twinName(setting.name, number) }));
}

/** The numbers of the further accounts that these variables name. */
export function furtherNumbersIn(env: Env): number[] {
  return FURTHER_NUMBERS.filter((number) => unwrapped(env[twinName("POSTERN_ACCOUNT", number)]));
}

/** Every setting, and the twins of each further account that these variables name. */
export function settingsIn(env: Env): NamedSetting[] {
  return [...SETTINGS, ...furtherNumbersIn(env).flatMap(twinsOf)];
}

/** The variables as one account sees them. It takes nothing over from the first, least of all a password or a host. */
export function envOfAccount(env: Env, number: number): Env {
  return { ...env, ...Object.fromEntries(TWINNED.map(({ name }) => [name, env[twinName(name, number)]])) };
}

/** A sentence about an account's settings, with the names that they have for that account. */
export function withTwinNames(sentence: string, number: number): string {
  return sentence.replace(
    /\bPOSTERN_[A-Z_]+\b/g,
    (name) => TWINNED.some((one) => one.name === name) ? twinName(name, number) : name,
  );
}

/** Runs `work` on one account's settings, so that a `SettingError` names them rightly. */
export function forAccount<T>(number: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof SettingError ? new SettingError(withTwinNames(error.message, number)) : error;
  }
}
