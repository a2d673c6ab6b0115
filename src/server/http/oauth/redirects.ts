import { isLoopback } from "../../../support/hostname.ts";

/** The callbacks of Claude, ChatGPT, VS Code and Cursor. */
const KNOWN = [
  "https://claude.ai/api/mcp/auth_callback",
  "https://claude.com/api/mcp/auth_callback",
  "https://chatgpt.com/connector_platform_oauth_redirect",
  "https://vscode.dev/redirect",
  "https://insiders.vscode.dev/redirect",
  "https://www.cursor.com/agents/mcp/oauth/callback",
  "cursor://anysphere.cursor-mcp/oauth/callback",
];
const CHATGPT_CONNECTOR = /^https:\/\/chatgpt\.com\/connector\/oauth\/[\w-]+$/;
const MAX_LENGTH = 300;

/** Whether a redirect leads to a program on the person's own computer. */
export function isLocal({ protocol, hostname }: URL): boolean {
  return /^https?:$/.test(protocol) && isLoopback(hostname);
}

/** Anyone can register under any name, so this is all that keeps a person's grant from going to a stranger. */
export function isAllowed(uri: string, further: readonly string[]): boolean {
  const url = URL.parse(uri);
  if (!url || url.username || url.password || /[#\s]/.test(uri) || url.href.length > MAX_LENGTH) return false;
  return isLocal(url) || KNOWN.includes(url.href) || CHATGPT_CONNECTOR.test(url.href) || further.includes(url.href);
}

function withoutLocalPort(uri: string): string {
  const url = new URL(uri);
  if (!isLocal(url)) return uri;
  url.port = "";
  return url.href;
}

/** Whether an allowed URI is one that was registered. A local program gets whatever port is free, so that may differ. */
export function isRegistered(uri: string, registered: string[]): boolean {
  return registered.map(withoutLocalPort).includes(withoutLocalPort(uri));
}
