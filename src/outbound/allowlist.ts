import { ToolError } from "../support/errors.ts";
import { domainOf } from "../support/hostname.ts";

const MAX_NAMED = 10;

/** Whether an address is listed, or exactly at a listed domain. */
export function isAllowed(typed: string, allowed: readonly string[]): boolean {
  const address = typed.toLowerCase();
  // Some servers forward user%other.example@allowed.example, and the like with "!", to the other domain.
  return allowed.includes(address) || (allowed.includes(domainOf(address)) && !/[%!]/.test(address));
}

/** Refuses a mail unless every recipient is allowed. */
export function requireAllowed(recipients: string[], allowed: readonly string[]): void {
  const refused = recipients.filter((address) => !isAllowed(address, allowed));
  if (refused.length === 0) return;
  const others = refused.length > MAX_NAMED ? ` and ${refused.length - MAX_NAMED} more` : "";
  throw new ToolError({
    code: "blocked_by_policy",
    message: `The operator does not allow mail to ${
      refused.slice(0, MAX_NAMED).join(", ")
    }${others}. Nothing was sent.`,
    fix: "Leave those recipients out, or tell the user: only the operator can add to POSTERN_ALLOWED_RECIPIENTS.",
  });
}
