/** The release of Deno that the packages bring. */
export const DENO_VERSION = "2.9.6";

/** The systems that Deno is built for, as Node names them. */
export const PLATFORMS: readonly string[] = [
  "darwin-arm64",
  "darwin-x64",
  "linux-arm64",
  "linux-x64",
  "win32-arm64",
  "win32-x64",
];

/** The npm package in which Deno's makers publish it for a platform. */
export function denoPackage(platform: string): string {
  return `@deno/${platform}${platform.startsWith("linux") ? "-glibc" : ""}`;
}
