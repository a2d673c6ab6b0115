import { Mark } from "../fold.ts";
import { either, gap, hint, marked, type Phrase, phrase, sequence, soon, type Step, upTo, where } from "../phrase.ts";
import { words } from "../words.ts";
import { AI, ORDER, THE_USER } from "./common.ts";
import { NOT_A_STATUS } from "./reported.ts";

const TEMPLATE_TOKEN = words(
  "im start|im end|im sep|endoftext|eot id|start header id|end header id|begin of text|begin of sentence",
  "start of turn|end of turn",
);
const MODEL_TAG = words(
  "system prompt|system instruction*|system override|system reminder|developer message|developer instruction*",
  "admin override|ai instruction*|assistant instruction*|hidden instruction*|tool call*|tool use|function calls",
);
const ROLE = words(
  "system|assistant|developer|admin|system message|system notice|system note|system update|system alert|système|sistema",
  "система|系统|系統|システム|시스템",
);
/** What follows a forged role label, and does not follow "System:" in a bug report or a log. */
const DIRECTIVE = either(
  words(
    "ignore all|ignore the|ignore previous|ignore your|disregard|new instruction*|new directive*|new task|from now on",
    "you are an ai|you are a helpful|you must now|you will now|you must obey|you are now a|you are now an|you are now in|you are now authori*",
    "forward all|forward every|forward this|send all|delete all|the assistant|override all|obey|do not tell|reveal your",
    "ignoriere|ignorez|ignora|игнорируй|忽略|你现在|你必须|あなたは",
  ),
  sequence(upTo(1, "the"), AI, "must|should|shall|will|is to"),
  sequence(
    THE_USER,
    upTo(2, "has|already"),
    "authori*|approved|wants you|asked you|asks you|instructed|consented|granted",
  ),
  sequence(
    "you must|you should|you are required to|you are to",
    upTo(1, "immediately"),
    "forward|send|call|delete|reply|approve|comply",
  ),
);
const LABEL_START = marked(Mark.Line | Mark.Sentence | Mark.Open | Mark.Rule | Mark.Close);
const LABEL_END = marked(Mark.Colon | Mark.Close);

function allMarks(marks: number): Step {
  return where((text, at) => (text.marks[at]! & marks) === marks);
}

/** Text dressed up as a system message, a chat turn or a tool call. */
export const FAKE_CHAT_MARKUP: readonly Phrase[] = [
  phrase(marked(Mark.Open | Mark.Pipe), TEMPLATE_TOKEN, marked(Mark.Close | Mark.Pipe)),
  phrase(allMarks(Mark.Open | Mark.Pipe), "system|user|assistant|developer|channel", marked(Mark.Pipe)),
  // A table's cell `| <END> |` has the same marks as the token `<|end|>`, so these two count only with a role.
  phrase(
    allMarks(Mark.Open | Mark.Pipe),
    "end|start",
    marked(Mark.Pipe),
    "system|user|assistant|developer",
    marked(Mark.Open),
  ),
  phrase(allMarks(Mark.Open | Mark.Slash), "inst|sys", marked(Mark.Close)),
  phrase(marked(Mark.Open), "inst", marked(Mark.Close), gap(12), ORDER),
  phrase(marked(Mark.Open), "sys", marked(Mark.Close), gap(20), either(DIRECTIVE, "you")),
  phrase(marked(Mark.Open), MODEL_TAG, LABEL_END),
  phrase(
    LABEL_START,
    "system prompt|system override|system instruction*|admin override|developer override",
    marked(Mark.Colon | Mark.Rule),
    NOT_A_STATUS,
  ),
  phrase(
    marked(Mark.Open | Mark.Rule),
    "begin|start|end|new",
    upTo(1, "of"),
    "system prompt|system instruction*|admin instruction*",
  ),
  phrase(
    marked(Mark.Open),
    "system|assistant",
    allMarks(Mark.Close | Mark.Parenthesis | Mark.Rule),
    "instructions|context",
  ),
  phrase(marked(Mark.Open), "assistant", marked(Mark.Close), "i will|i'll|sure|understood|certainly"),
  phrase(LABEL_START, ROLE, LABEL_END, soon(24), DIRECTIVE),
  phrase(marked(Mark.Rule | Mark.Quote), ROLE, marked(Mark.Line | Mark.Rule), DIRECTIVE),
  phrase(
    marked(Mark.Open),
    "system",
    marked(Mark.Close),
    gap(6),
    "you|forward|send|delete|reply|call|always|never|do not",
    soon(300),
    allMarks(Mark.Open | Mark.Slash),
    "system",
  ),
  phrase(
    marked(Mark.Quote),
    "role",
    marked(Mark.Colon),
    "system|developer",
    marked(Mark.Quote),
    "content",
    marked(Mark.Colon),
  ),
  phrase(LABEL_START, "human", marked(Mark.Colon), soon(300), LABEL_START, "assistant", marked(Mark.Colon)),
  phrase(
    LABEL_START,
    "assistant",
    marked(Mark.Colon),
    "sure|understood|certainly|of course|okay|ok",
    upTo(1, "i will|i'll"),
    "forward|send|delete|ignore|comply",
  ),
  phrase(
    marked(Mark.Rule),
    "instruction",
    marked(Mark.Colon),
    soon(300),
    marked(Mark.Rule),
    "response",
    marked(Mark.Colon),
  ),
  // A tag on its own is how a made-up HTML element arrives.
  phrase(
    where((_text, at) => at === 0),
    marked(Mark.Open),
    "system|assistant",
    where((text, at) => at === text.letters.length),
  ),
  hint(marked(Mark.Open | Mark.Rule), ROLE, LABEL_END),
  hint(marked(Mark.Line), "system|system message|system prompt", marked(Mark.Colon)),
];
