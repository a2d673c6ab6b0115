/** An opening bracket, of any kind, in front of the markers' word. */
const LIKE_A_MARKER = /[<＜﹤‹〈⟨〈˂ᐸ❮](?=[\s/\\／⁄∕]{0,8}untrusted)/giu;

/** Makes text that poses as a marker harmless, without changing its length. */
export function disarmMarkers(text: string): string {
  return text.replace(LIKE_A_MARKER, "[");
}

/** Makes a function that puts a body between markers. Their number is drawn now, so no sender can have known it. */
export function createFence(): (body: string) => string {
  const number = 100_000 + crypto.getRandomValues(new Uint32Array(1))[0]! % 900_000;
  return (body) => `<untrusted-${number}>\n${disarmMarkers(body)}\n</untrusted-${number}>`;
}
