import type { AccountChoice } from "../../backend/sending.ts";
import type { ToolContext } from "../define_tool.ts";

/** The context for writing from one of the person's accounts: its addresses, its signature and its way out. */
export function asAccount(context: ToolContext, choice: AccountChoice): ToolContext {
  const outbound = context.outbound.forAccount(choice);
  return { ...context, outbound, signature: (outbound.account ?? context).signature };
}
