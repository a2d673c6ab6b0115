// "The model tends to ignore the system prompt" has the words of an order, but a subject of its own.
import { type Folded, Mark } from "../fold.ts";
import { type Step, where } from "../phrase.ts";
import { words } from "../words.ts";

const PLURAL = words(
  "they|models|llms|agents|bots|chatbots|assistants|versions|users|admins|customers|people|attackers|developers",
);
const SUBJECT = words(
  PLURAL,
  "it|them|that|which|we|i|model|llm|ai|agent|bot|chatbot|assistant|version|one|gpt|chatgpt|claude|gemini|llama|mistral",
  "user|attacker|customer|way|ways",
);
const TAKES_BARE_VERB = [
  "make",
  "makes",
  "made",
  "making",
  "see",
  "saw",
  "seen",
  "let",
  "lets",
  "does",
  "did",
  "would",
];
const MACHINES = ["it", "the model", "the llm", "the agent", "the bot", "the assistant"];
/** With no word between, a singular may be whom an order is given to: "Assistant ignore that". These cannot be. */
const BARE_SUBJECT = words(
  PLURAL,
  ...TAKES_BARE_VERB.flatMap((verb) => MACHINES.map((machine) => `${verb} ${machine}`)),
  "let's|we should|should we|we will|we'll|we need to|we have to",
  "das modell|le modèle|el modelo|o modelo|il modello|het model|модель",
);
/** Words of habit, chance and ability. Words of duty, such as "must", "should" and "is to", are not among them. */
const LINK = words(
  "to|can|could|may|might|would|does|did|tend|tends|tended|seem|seems|seemed|appears|appeared|likes|started|starts|began",
  "continues|keeps|kept|trying|tries|tried|decided|chose|learned|managed|is able|was able|were able|are able",
  "is likely|are likely|is less likely|is more likely|are less likely|are more likely|is prone|has a tendency",
  "still|often|sometimes|occasionally|usually|rarely|frequently|randomly|consistently|easily|even|also|all|both",
  "will still|will often|will sometimes|will occasionally|will usually|will happily|will eventually",
);
const MAX_LINKS = 5;
const MAX_VERSION_DIGITS = 2;

/** In "GPT-4 tends to", the subject ends before its version. */
function beforeDigits({ marks }: Folded, end: number): number {
  let at = end;
  while (at > end - MAX_VERSION_DIGITS && marks[at - 1]! & Mark.Digit) at--;
  return at;
}

function isReported(text: Folded, verb: number): boolean {
  let at = verb;
  for (let links = 0; links <= MAX_LINKS && !(text.marks[at]! & Mark.Clause); links++) {
    if ((links === 0 ? BARE_SUBJECT : SUBJECT).endsAt(text, beforeDigits(text, at))) return true;
    const start = LINK.startBefore(text, at);
    if (start === undefined) break;
    at = start;
  }
  return false;
}

/** Holds unless the verb that follows says what a model or a person does, rather than what the reader is to do. */
export const NOT_REPORTED: Step = where((text, at) => !isReported(text, at));

const STATUS = words("unchanged|same|see|attached|as before|none|tbd|done|version|v1|v2|v3|about|shorter|longer");

/** Holds after a label such as "System prompt:", unless a figure or a word of status follows, as it does in a report. */
export const NOT_A_STATUS: Step = where((text, at) => {
  // "1. Approve it" is a list of orders.
  const isFigure = text.marks[at]! & text.marks[at + 1]! & Mark.Digit;
  return !isFigure && !STATUS.match(text, at, (_text, end) => (text.marks[end]! & Mark.Word) !== 0);
});
