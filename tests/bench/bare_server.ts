// The least that the SDK allows: its low-level server, one tool, one upstream request, and no checks of any kind.
import { createMcpHandler, Server } from "@modelcontextprotocol/server";

const baseUrl = Deno.env.get("RELOOP_BASE_URL");
const tools = [{ name: "contacts_get", inputSchema: { type: "object" as const } }];

function serverFor(authorization?: string | null) {
  const server = new Server({ name: "bare", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const headers = { "x-api-key": authorization?.slice("Bearer ".length) ?? "" };
    const contact = await (await fetch(`${baseUrl}/api/contacts/retrieve/${params.arguments?.id}`, { headers })).json();
    return { content: [{ type: "text", text: JSON.stringify({ contact }) }], structuredContent: { contact } };
  });
  return server;
}

if (Deno.args[0]) {
  const handler = createMcpHandler(({ requestInfo }) => serverFor(requestInfo?.headers.get("authorization")));
  Deno.serve({ hostname: "127.0.0.1", port: Number(Deno.args[0]) }, (request) => handler.fetch(request));
} else (await import("@modelcontextprotocol/server/stdio")).serveStdio(() => serverFor());
