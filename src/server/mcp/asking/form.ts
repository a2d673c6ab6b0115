// Asks through MCP elicitation.
import {
  createRequestStateCodec,
  type ElicitRequestFormParams,
  inputRequired,
  inputResponse,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Answer, Ask } from "../../../outbound/approval.ts";
import { hashOf } from "../../../outbound/identity.ts";
import { asText, fitted, type Question } from "../../../outbound/question.ts";
import { QuestionPending, SECONDS_TO_ANSWER } from "./pending.ts";

const QUESTION = "approval";
/** A few screens of a terminal. */
const ROOM = { written: 10_000, preview: 500 };
const FIELDS = { mail: { name: "send", title: "Send this mail" }, change: { name: "proceed", title: "Go ahead" } };

/** The field is required and has no default, since some clients accept a form that needs no input without showing it. */
function formOf(question: Question): ElicitRequestFormParams {
  const { name, title } = FIELDS[question.about];
  return {
    mode: "form",
    message: asText(fitted(question, ROOM)),
    requestedSchema: { type: "object", properties: { [name]: { type: "boolean", title } }, required: [name] },
  };
}

function verdictOf({ action, content }: { action: string; content?: Record<string, unknown> }): Answer {
  const values = action === "accept" ? Object.values(FIELDS).map(({ name }) => content?.[name]) : [];
  if (values.includes(false)) return "no";
  return values.includes(true) ? "yes" : "dismissed";
}

/** Asks on revision 2026-07-28. The state is signed with the caller's signing key, so any replica can check it. */
export function askByRoundTrip({ mcpReq }: ServerContext, signingKey: string): Ask {
  return async (binding, question) => {
    const codec = createRequestStateCodec<string>({
      key: await hashOf("approval", signingKey),
      ttlSeconds: SECONDS_TO_ANSWER,
    });
    const state = mcpReq.requestState();
    const answer = inputResponse(mcpReq.inputResponses, QUESTION);
    if (answer.kind === "elicit") {
      const verdict = verdictOf(answer);
      if (verdict !== "yes") return verdict;
      const approved = typeof state === "string" && await codec.verify(state, { mcpReq }).catch(() => undefined);
      if (approved === binding) return "yes";
    }
    const inputRequests = { [QUESTION]: inputRequired.elicit(formOf(await question())) };
    throw new QuestionPending(inputRequired({ inputRequests, requestState: await codec.mint(binding) }));
  };
}

/** Asks a 2025-era client, which takes a connection that lasts. */
export function askByRequest({ mcpReq }: ServerContext): Ask {
  return async (_binding, question) => {
    const options = { relatedRequestId: mcpReq.id, signal: mcpReq.signal, timeout: SECONDS_TO_ANSWER * 1000 };
    // The SDK also throws for an answer that lacks the field.
    return await mcpReq.elicitInput(formOf(await question()), options).then(verdictOf, () => "dismissed" as const);
  };
}
