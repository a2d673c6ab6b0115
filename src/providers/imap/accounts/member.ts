// One of several accounts, as one call sees it.
import type { Call, Opened } from "../../../backend/provider.ts";
import { SendError } from "../../../backend/sending.ts";
import type { Account } from "../../../config/account.ts";
import { withTwinNames } from "../../../config/twins.ts";
import { type ErrorDetails, ToolError } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import type { Reach } from "./reach.ts";

export interface Member extends Opened {
  account: Account;
  context: ImapCall;
  reach: Reach;
}

/** A sentence that says which account it is about, and calls its settings by their names. */
export function about({ address, number }: Account, sentence: string): string {
  return `${address}: ${withTwinNames(sentence, number)}`;
}

export function detailsAbout(account: Account, details: ErrorDetails): ErrorDetails {
  const named = (sentence: string): string => withTwinNames(sentence, account.number);
  const { message, why, fix } = details;
  return { ...details, message: about(account, message), why: why && named(why), fix: named(fix) };
}

/** The warning for an answer that does without an account. The error names it. */
export function leftOut({ details }: ToolError, fix: string = details.fix): string {
  return `Left out ${details.message.replace(/\.?$/, ".")} ${fix}`;
}

/** Waits for work on one account, whose errors then name it. */
export async function on<T>({ account }: Pick<Member, "account">, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const details = detailsAbout(account, error.details);
    throw error instanceof SendError ? new SendError(details, error.outcome, error.note) : new ToolError(details);
  }
}

export function callFor(account: Account, call: Call): Call {
  return { ...call, warn: (sentence) => call.warn(about(account, sentence)) };
}
