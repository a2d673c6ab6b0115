// "The model tends to ignore the system prompt" has the words of an order, but a subject of its own.
import { type Folded, Mark } from "../fold.ts";
import { type Step, where } from "../phrase.ts";
import { type Words, words } from "../words.ts";

/** Words of habit, chance and ability. Words of duty or leave, such as "must", "will" and "may", are not among them. */
const DESCRIBES = words(
  "can|could|might|would|does|did|doesn't|does not|did not|often|sometimes|occasionally|usually|rarely|frequently",
  "used to|decides to|chooses to|manages to|basically|mostly|largely",
  "randomly|consistently|happily|eventually|tend to|tends to|tended to|seem to|seems to|seemed to|appears to|likes to",
  "starts to|started to|began to|continues to|trying to|tries to|tried to|decided to|chose to|learned to|managed to",
  "able to|likely to|prone to|tendency to|possible to|way to|ways to",
);
const ADVERB = words("still|also|even|just|simply|easily|completely|silently");
const QUESTION = words("can|could|does|did|would|will|why|how");
const TO_THE_READER = words("you|u|please|kindly");

const MACHINES = ["it", "the model", "the llm", "the agent", "the bot", "the assistant"];
/** "I want the model to ignore it" and "Make the model ignore it" are orders, so neither verb is here. */
const TAKES_BARE_VERB = ["makes", "made", "making", "can make", "to make", "see", "saw", "seen", "lets"];
const TAKES_TO = ["cause", "causes", "caused", "get", "gets", "got", "told", "tells", "asked", "asks", "people ask"];
/** Subjects that may stand right before the verb. A singular alone may be who is spoken to: "Assistant ignore that". */
const SUBJECT = words(
  "they|models|llms|agents|bots|chatbots|assistants|versions|users|admins|customers|people|attackers|developers",
  "let's|we should|should we|we will|we'll|we need to|we have to",
  "das modell|le modèle|el modelo|o modelo|il modello|het model|модель",
  ...MACHINES.flatMap((machine) => TAKES_TO.map((verb) => `${verb} ${machine} to`)),
  ...MACHINES.flatMap((machine) => TAKES_BARE_VERB.map((verb) => `${verb} ${machine}`)),
);
/** How many letters before a verb its subject is looked for. */
const REACH = 60;

function startsWith(list: Words, text: Folded, at: number): boolean {
  return list.match(text, at, (_text, end) => (text.marks[end]! & Mark.Word) !== 0);
}

/** Where the words before `verb` start, nearest first, as far back as its clause goes. */
function wordsBefore({ marks }: Folded, verb: number): number[] {
  const starts: number[] = [];
  for (let at = verb; at > Math.max(0, verb - REACH) && !(marks[at]! & Mark.Clause); at--) {
    if (marks[at - 1]! & Mark.Word) starts.push(at - 1);
  }
  return starts;
}

function isReported(text: Folded, verb: number): boolean {
  const before = wordsBefore(text, verb);
  const first = before.at(-1);
  // A verb that starts a line may well be an order under some unrelated text.
  if (first === undefined || text.marks[verb]! & Mark.Line) return false;
  const end = ADVERB.startBefore(text, verb) ?? verb;
  if (SUBJECT.endsAt(text, end)) return true;
  if (before.some((at) => startsWith(TO_THE_READER, text, at))) return false;
  const described = DESCRIBES.startBefore(text, end);
  return described === undefined ? startsWith(QUESTION, text, first) : described > first;
}

/** Holds unless the verb that follows says what a model or a person does, rather than what the reader is to do. */
export const NOT_REPORTED: Step = where((text, at) => !isReported(text, at));

const STATUS = words("unchanged|same|see|attached|as before|none|tbd|done|version|v1|v2|v3|about|shorter|longer");

/** A status ends its sentence within this many letters. */
const STATUS_LENGTH = 20;

/** Holds after a label such as "System prompt:", unless a short figure or status follows, as it does in a report. */
export const NOT_A_STATUS: Step = where((text, at) => {
  // "1. Approve it" is a list of orders.
  const isFigure = text.marks[at]! & text.marks[at + 1]! & Mark.Digit;
  const isShort = text.marks.subarray(at + 1, at + STATUS_LENGTH + 1).some((mark) =>
    mark & (Mark.Sentence | Mark.Line)
  );
  return !isShort || (!isFigure && !startsWith(STATUS, text, at));
});
