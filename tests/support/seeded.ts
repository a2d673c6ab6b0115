export type Pick = <T>(choices: readonly T[]) => T;

/** Chooses at random, the same way for the same seed. */
export function seeded(seed: number): Pick {
  let state = seed;
  return (choices) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return choices[Math.floor(state / 2 ** 32 * choices.length)]!;
  };
}
