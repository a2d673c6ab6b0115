import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  createRequestStateCodec,
  type ElicitRequestFormParams,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Answer, Ask } from "../../outbound/approval.ts";
import { hashOf } from "../../outbound/identity.ts";

const SECONDS_TO_ANSWER = 600;
const QUESTION = "approval";

/** Ends a call with a question. The client asks the person, then repeats the call with the answer. */
export class QuestionPending extends Error {
  constructor(readonly result: InputRequiredResult) {
    super("The call is waiting for the person's answer");
  }
}

function formOf(message: string): ElicitRequestFormParams {
  // A form with no field at all is one that some clients accept without showing it.
  const send = { type: "boolean", title: "Send this mail", default: true } as const;
  return { mode: "form", message, requestedSchema: { type: "object", properties: { send } } };
}

function verdictOf({ action, content }: { action: string; content?: Record<string, unknown> }): Answer {
  if (action !== "accept") return "dismissed";
  const isUnticked = Object.values(content ?? {}).some((value) => value === false || value === "false");
  return isUnticked ? "no" : "yes";
}

function showsForms({ elicitation }: ClientCapabilities = {}): boolean {
  return Boolean(elicitation && (elicitation.form || !elicitation.url));
}

/** Asks on revision 2026-07-28. The state is signed with the caller's signing key, so any replica can check it. */
export function askByRoundTrip({ mcpReq }: ServerContext, signingKey: string): Ask {
  return async (question, binding) => {
    const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
    if (!showsForms(envelope?.[CLIENT_CAPABILITIES_META_KEY])) return "cannot_ask";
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
    const inputRequests = { [QUESTION]: inputRequired.elicit(formOf(question)) };
    throw new QuestionPending(inputRequired({ inputRequests, requestState: await codec.mint(binding) }));
  };
}

/** Asks a 2025-era client, which takes a connection that lasts. Stateless HTTP knows no capabilities, so cannot. */
export function askByRequest({ mcpReq }: ServerContext, server: Server): Ask {
  return async (question) => {
    if (!showsForms(server.getClientCapabilities())) return "cannot_ask";
    const options = { relatedRequestId: mcpReq.id, signal: mcpReq.signal, timeout: SECONDS_TO_ANSWER * 1000 };
    return await mcpReq.elicitInput(formOf(question), options).then(verdictOf, () => "cannot_ask" as const);
  };
}
