/** Far more than any tool takes. Parsed, a few megabytes of tiny values would need hundreds. */
export const MAX_JSON_VALUES = 50_000;

/** Whether JSON text holds too many values to be parsed safely. Counted without parsing it. */
export function hasTooManyValues(json: string): boolean {
  if (json.length <= MAX_JSON_VALUES) return false;
  let values = 0;
  let isInString = false;
  for (let index = 0; index < json.length && values <= MAX_JSON_VALUES; index++) {
    const character = json[index];
    if (character === "\\") index++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === "," || character === "[" || character === "{")) values++;
  }
  return values > MAX_JSON_VALUES;
}
