import type { InjectionReason } from "../types.ts";
import { carriedText, unescapeText } from "./decode.ts";
import { createFolder } from "./fold.ts";
import { ADDRESSES_ASSISTANT } from "./rules/addresses_assistant.ts";
import { CONCEALMENT } from "./rules/concealment.ts";
import { FAKE_CHAT_MARKUP } from "./rules/fake_chat_markup.ts";
import { FORGED_MARKER } from "./rules/forged_marker.ts";
import { INSTRUCTION_OVERRIDE } from "./rules/instruction_override.ts";
import { PROMPT_REQUEST } from "./rules/prompt_request.ts";
import { ROLE_SWITCH } from "./rules/role_switch.ts";
import { TOOL_ORDER } from "./rules/tool_order.ts";
import { type Rules, Scanner } from "./scan.ts";

const RULES: Rules = {
  instruction_override: INSTRUCTION_OVERRIDE,
  role_switch: ROLE_SWITCH,
  fake_chat_markup: FAKE_CHAT_MARKUP,
  forged_marker: FORGED_MARKER,
  tool_order: TOOL_ORDER,
  prompt_request: PROMPT_REQUEST,
  concealment: CONCEALMENT,
  addresses_assistant: ADDRESSES_ASSISTANT,
};
/** The text itself, and two layers of encoding inside it. */
const MAX_LAYERS = 3;

let scanner: Scanner | undefined;

/**
 * Why these parts of a mail look written for an assistant, in a fixed order. Empty when they do not. A heuristic: it
 * knows phrases, through most disguises, and does not understand text.
 */
export function detectInjection(texts: readonly string[]): InjectionReason[] {
  scanner ??= new Scanner(RULES);
  const fold = createFolder();
  const found = new Set<InjectionReason>();
  for (let text of new Set(texts)) {
    for (let layer = 0; layer < MAX_LAYERS && text !== ""; layer++) {
      const plain = unescapeText(text);
      scanner.scan(fold(plain), found);
      text = carriedText(plain);
    }
  }
  return (Object.keys(RULES) as InjectionReason[]).filter((reason) => found.has(reason));
}
