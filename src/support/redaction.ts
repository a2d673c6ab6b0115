const ANY_KEY = /(?<![A-Za-z0-9])rl_[A-Za-z0-9_-]{8,}/g;

/** Stands where a key stood. Shorter than any key, so redacting never breaks a size limit. */
export const REDACTED = "[redacted]";

/** Replaces everything in `text` that looks like an API key. */
export function redactKeys(text: string): string {
  return text.replace(ANY_KEY, REDACTED);
}

/** Replaces each of `secrets` in `text`. */
export function redactSecrets(text: string, secrets: readonly string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
}
