const ANY_KEY = /(?<![A-Za-z0-9])rl_[A-Za-z0-9_-]{8,}([\w.+-]{0,64}@)?/g;

/** Stands where a key stood. Shorter than any key, so redacting never breaks a size limit. */
export const REDACTED = "[redacted]";

/** Replaces everything in `text` that looks like an API key, unless it begins a mail address. */
export function redactKeys(text: string): string {
  return text.replace(ANY_KEY, (found, restOfLocalPart) => restOfLocalPart ? found : REDACTED);
}

/** Replaces each of `secrets` in `text`. */
export function redactSecrets(text: string, secrets: readonly string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
}
