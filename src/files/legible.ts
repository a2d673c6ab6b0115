/** Text whose red, green and blue all differ from its background's by no more than this, of 255, is not seen. */
export const FAINTEST = 24;
/** The smallest type that can be read. */
export const SMALLEST_POINTS = 3;
