import { encode } from "gpt-tokenizer/encoding/o200k_base";

/** What a tool list costs a model on every turn: the names, descriptions and input schemas. */
export function tokensOf(tools: { name: string; description?: string; inputSchema: unknown }[]) {
  const shown = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return encode(JSON.stringify(shown)).length;
}
