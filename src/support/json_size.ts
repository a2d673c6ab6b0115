/** Far more than any tool takes. Parsed, a few megabytes of tiny values would need hundreds. */
export const MAX_JSON_VALUES = 50_000;

/** About what one parsed value takes in memory, beyond its text. */
export const BYTES_PER_VALUE = 64;

/** How many values JSON text holds, counted without parsing it. The count stops once it has passed the limit. */
export function countValues(json: string): number {
  let values = 0;
  let isInString = false;
  for (let index = 0; index < json.length && values <= MAX_JSON_VALUES; index++) {
    const character = json[index];
    if (character === "\\") index++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === "," || character === "[" || character === "{")) values++;
  }
  return values;
}

/** Whether JSON text holds too many values to be parsed safely. */
export function hasTooManyValues(json: string): boolean {
  return json.length > MAX_JSON_VALUES && countValues(json) > MAX_JSON_VALUES;
}
