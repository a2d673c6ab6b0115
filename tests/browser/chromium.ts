// Starts Chromium and takes screenshots in it.
import { delimiter, join } from "node:path";
import { existsSync } from "node:fs";
import { Buffer } from "node:buffer";
import { type Browser, chromium } from "playwright-core";
// @ts-types="@types/pngjs"
import { PNG } from "pngjs";

/** The window's size in pixels. */
export const WINDOW = { width: 1000, height: 800 } as const;

/** An open browser. */
export interface Camera {
  readonly version: string;
  /** The RGBA pixels of `html` as rendered, row by row. */
  shoot(html: string): Promise<Uint8Array>;
  close(): Promise<void>;
}

function findChromium(): string {
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name))
  );
  const found = Deno.env.get("CHROMIUM") ?? onPath.find(existsSync);
  if (!found) throw new Error("Cannot find Chromium: put it on PATH or set CHROMIUM to its path");
  return found;
}

/** Starts the Chromium that `CHROMIUM` names, or the one on `PATH`. It can reach no host but 127.0.0.1. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--no-proxy-server",
    ],
  });
}

/** Opens a page that gets no network at all. */
export async function openCamera(): Promise<Camera> {
  const browser = await launchChromium();
  const context = await browser.newContext({ viewport: WINDOW, screen: WINDOW, offline: true });
  const page = await context.newPage();
  const session = await context.newCDPSession(page);
  let hadDoctype = false;
  return {
    version: browser.version(),
    async shoot(html: string): Promise<Uint8Array> {
      // A page keeps the style attributes that it has parsed, even when the next document is in the other mode.
      if (hadDoctype !== html.startsWith("<!doctype")) await page.goto("about:blank");
      hadDoctype = html.startsWith("<!doctype");
      await page.setContent(html);
      const { data } = await session.send("Page.captureScreenshot", { format: "png", optimizeForSpeed: true });
      return PNG.sync.read(Buffer.from(data, "base64")).data;
    },
    close: () => browser.close(),
  };
}
