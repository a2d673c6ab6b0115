/** The result of some work, or else `late` is thrown after `ms`. The work then goes on. */
export function within<T>(ms: number, work: Promise<T>, late: Error): Promise<T> {
  const { promise: tooLate, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(late), ms);
  return Promise.race([work, tooLate]).finally(() => clearTimeout(timer));
}
