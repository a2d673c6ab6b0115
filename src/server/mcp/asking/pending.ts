import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";

/** How long the person has to answer. */
export const SECONDS_TO_ANSWER = 600;

/** Where the card finds its question and token in a result's `_meta`, which no client gives to a model. */
export const CARD_KEY = "postern/approval";

/** The tool that the card calls with the answer. */
export const ANSWER_TOOL_NAME = "answer_approval";

/** Ends a call with a question. When the person has answered, the call is made again. */
export class QuestionPending extends Error {
  constructor(readonly result: InputRequiredResult | CallToolResult) {
    super("The call is waiting for the person's answer");
  }
}
