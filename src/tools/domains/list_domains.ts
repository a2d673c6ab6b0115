import { z } from "zod";
import { asciiDomain } from "../../support/hostname.ts";
import { defineTool } from "../define_tool.ts";
import { pageInputs, pagination, search } from "../fields.ts";
import { domain } from "./schemas.ts";

export const listDomains = defineTool({
  name: "list_domains",
  title: "List domains",
  toolset: "domains",
  needs: "domains",
  hints: { readOnly: true, destructive: false, idempotent: true, openWorld: false },
  description:
    "Lists the organization's mail domains, newest first. Status active means verified and ready to send from.",
  input: z.strictObject({ ...pageInputs, search: search.optional().describe("Part of the name.") }),
  output: z.object({ domains: z.array(domain), pagination }),
  run({ search, ...page }, { domains }) {
    return domains.list({ ...page, search: search && (asciiDomain(search) ?? search) });
  },
});
