const PLAUSIBLE_KEY = /^rl_[A-Za-z0-9_-]{8,125}$/;
const ANY_KEY = /(?<![A-Za-z0-9])rl_[A-Za-z0-9_-]{8,}/g;

/** Stands where a key stood. Shorter than any key, so redacting never breaks a size limit. */
export const REDACTED = "[redacted]";

/** Whether `key` has the shape of a Reloop API key. Only Reloop knows whether it is valid. */
export function isPlausibleKey(key: string | undefined): key is string {
  return key !== undefined && PLAUSIBLE_KEY.test(key);
}

/** Replaces everything in `text` that looks like an API key. */
export function redactKeys(text: string): string {
  return text.replace(ANY_KEY, REDACTED);
}
