import { format, isDateFormat } from "numfmt";

export const DAYS_1900_TO_1904 = 1462;
/** Excel's own limit. */
const MAX_PATTERN_LENGTH = 255;

/** A number format, or the general one where there is none that Excel would take. */
export function usable(pattern: string | undefined): string {
  return pattern && pattern.length <= MAX_PATTERN_LENGTH ? pattern : "General";
}

/** A value as Excel displays it in a number format. */
export function formatted(pattern: string, value: number | string, isFrom1904: boolean): string {
  // Excel would round a long order number to 1.23457E+14, and show it whole only on a click.
  if (pattern === "General" && (typeof value === "string" || Number.isSafeInteger(value))) return String(value);
  // A length of time is not counted from any day.
  const isDate = typeof value === "number" && isFrom1904 && isDateFormat(pattern) && !/\[[hms]+\]/i.test(pattern);
  // In Excel, the country of a currency sign does not change the decimal point.
  const plain = pattern.replace(/(\[\$[^\]-]+)-[\w-]+\]/g, "$1]");
  return format(plain, isDate ? value + DAYS_1900_TO_1904 : value, { throws: false, invalid: String(value) }).trim();
}
