import { FAINTEST } from "../legible.ts";
import type { Pixels } from "../pdf/page_image.ts";

/** The side of a patch, in pixels: about the height of a small letter. It is JPEG's too, so flat ones cost little. */
const PATCH = 16;

function flattenPatch({ data, width, height }: Pixels, left: number, top: number): void {
  const [right, bottom] = [Math.min(width, left + PATCH), Math.min(height, top + PATCH)];
  const lightest = [0, 0, 0];
  for (let channel = 0; channel < 3; channel++) {
    let [least, most] = [255, 0];
    for (let y = top; y < bottom; y++) {
      for (let at = 4 * (y * width + left) + channel; at < 4 * (y * width + right); at += 4) {
        least = Math.min(least, data[at]!);
        most = Math.max(most, data[at]!);
      }
    }
    if (most - least > FAINTEST) return;
    lightest[channel] = most;
  }
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) data.set(lightest, 4 * (y * width + x));
  }
}

/** Gives one colour to each patch in which a person sees no mark, since a model can read what is too faint for that. */
export function flattenFaint(pixels: Pixels): void {
  for (let top = 0; top < pixels.height; top += PATCH) {
    for (let left = 0; left < pixels.width; left += PATCH) flattenPatch(pixels, left, top);
  }
}
