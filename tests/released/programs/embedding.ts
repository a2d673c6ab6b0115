// The embedding example of the released docs/hosting.md, word for word but for the changelog's step for unattended mail.
import { createHttpHandler, createLogger, defineTool, readConfig, tools } from "@postern/mcp";
import { z } from "zod";

const pageOnCall = defineTool({
  name: "page_on_call",
  title: "Page the on-call engineer",
  toolset: "ops",
  hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
  description: "Mails the on-call engineer about an outage. It cannot be recalled.",
  input: z.strictObject({ summary: z.string().max(200) }),
  output: z.object({ status: z.string(), duplicate: z.boolean() }),
  run: ({ summary }, { outbound }) =>
    outbound.send({
      from: { address: "alerts@mail.example.com" },
      to: [{ address: "on-call@example.com" }],
      subject: "Outage",
      text: summary,
    }),
});

const config = readConfig({
  RELOOP_BASE_URL: "https://reloop.example.com",
  POSTERN_ALLOWED_RECIPIENTS: "on-call@example.com",
});
const logger = createLogger({ level: config.logLevel });

// Or pass the handler's `fetch` to a server of your own.
export default createHttpHandler({ config, logger, tools: [...tools, pageOnCall] });
