/** Stops `Date.now` at a time, for Postern and the sandbox alike, until it is advanced or disposed of. */
export function clockAt(time: string) {
  const real = Date.now;
  let now = Date.parse(time);
  Date.now = () => now;
  return {
    advance: (minutes: number) => now += minutes * 60_000,
    [Symbol.dispose]() {
      Date.now = real;
    },
  };
}
