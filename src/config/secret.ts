/** A secret behind a call, so that logging or serializing the settings cannot give it away. */
export type Secret<T = string> = () => T;

/** Wraps a value, if there is one. */
export function secret<T>(value: T | undefined): Secret<T> | undefined {
  return value === undefined ? undefined : () => value;
}
