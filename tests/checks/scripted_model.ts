// deno-lint-ignore-file no-explicit-any
// A model that calls one of Postern's tools once and then stops, in the streamed protocols of Claude Code and Codex.
import { listen } from "../support/processes.ts";

function streamOf(events: { type: string; [member: string]: unknown }[]) {
  const text = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(text, { headers: { "content-type": "text/event-stream" } });
}

/** Serves on loopback. `told` gathers what the clients gave it as the tool's result. */
export function scriptedModel(tool: string, input: object) {
  const told: string[] = [];
  const json = JSON.stringify(input);
  const note = (result: string | { text: string }[]) =>
    told.push(typeof result === "string" ? result : result.map(({ text }) => text).join("\n"));

  function messages({ model, messages, tools = [] }: any) {
    const result = messages.flatMap(({ content }: any) => content).find(({ type }: any) => type === "tool_result");
    if (result) note(result.content);
    const name = `mcp__postern__${tool}`;
    const isCall = !result && tools.some((offered: any) => offered.name === name);
    const [content_block, delta] = isCall
      ? [{ type: "tool_use", id: "toolu_1", name, input: {} }, { type: "input_json_delta", partial_json: json }]
      : [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }];
    const usage = { input_tokens: 1, output_tokens: 1 };
    return streamOf([
      { type: "message_start", message: { id: crypto.randomUUID(), role: "assistant", model, content: [], usage } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: isCall ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  }

  function responses({ input }: any) {
    const result = input.find(({ type }: any) => type === "function_call_output");
    if (result) note(result.output);
    const item = result
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] }
      : { type: "function_call", call_id: "call_1", namespace: "mcp__postern", name: tool, arguments: json };
    return streamOf([
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: crypto.randomUUID() } },
    ]);
  }

  const server = listen(async (request) => {
    const { pathname } = new URL(request.url);
    if (pathname === "/v1/messages") return messages(await request.json());
    if (pathname === "/v1/responses") return responses(await request.json());
    return new Response(null, { status: 404 });
  });
  return { ...server, told };
}
