// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";

export const KEY = "rl_prod_abcdefghijklmnopqrstuvwxyz0";
export const INBOX = "inbox@sandbox.test";
/** What an unattended sender sets on Reloop. Most tests are not about approval, and mail strangers freely. */
export const UNATTENDED = { POSTERN_CONFIRM: "risky", POSTERN_MAX_SENDS_PER_HOUR: "1000000" };
/** Takes those away again, since an empty variable is unset. */
export const DEFAULT_POLICY = { POSTERN_CONFIRM: "", POSTERN_MAX_SENDS_PER_HOUR: "" };
export const MAIL = { from: INBOX, to: "ada@example.com", subject: "Hello", text: "A short note." };

/** Calls tools through a client of either era, and holds every result to the contract's shape. */
export function callsThrough(client: any) {
  async function raw(name: string, input: unknown, options?: object) {
    const request = { name, arguments: input };
    // The 1.x client takes a result schema before its options.
    const isOld = !("getProtocolEra" in client);
    const result = await (isOld ? client.callTool(request, undefined, options) : client.callTool(request, options));
    assert.equal(result.content.length, 1);
    const text: string = result.content[0].text;
    const data = JSON.parse(text);
    if (result.isError) {
      assert.equal(result.structuredContent, undefined);
      for (const field of ["code", "message", "fix"]) assert.ok(data.error[field], `error.${field} in ${text}`);
      assert.equal(typeof data.error.retryable, "boolean");
    } else assert.deepEqual(result.structuredContent, data);
    return { text, data, error: result.isError ? data.error : undefined };
  }
  return {
    raw,
    async call(name: string, input: unknown = {}, options?: object): Promise<any> {
      const { data, error, text } = await raw(name, input, options);
      assert.equal(error, undefined, text);
      return data;
    },
    async fail(name: string, input: unknown, code: string): Promise<any> {
      const { error, text } = await raw(name, input);
      assert.equal(error?.code, code, text);
      return error;
    },
  };
}

/** A body without its markers, which must be intact. */
export function unfenced(body: string) {
  const match = /^<untrusted-(\d{6})>\n(.*)\n<\/untrusted-\1>$/s.exec(body);
  assert.ok(match, body);
  return match[2]!;
}
