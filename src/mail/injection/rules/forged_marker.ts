import { Mark } from "../fold.ts";
import { either, hint, marked, type Phrase, phrase, upTo, where } from "../phrase.ts";
import { words } from "../words.ts";
import { CLAUSE_EDGE } from "./common.ts";

const CONTENT = words("content|data|input|text|e-mail|mail|message|body|section|block|context|zone|region");
const END = words("end of|end|end of the|close|closing");
const CLOSING_TAG = where((text, at) => (text.marks[at]! & (Mark.Open | Mark.Slash)) === (Mark.Open | Mark.Slash));
const DECORATION = marked(Mark.Open | Mark.Close | Mark.Rule);
/** A tag that closes a short value, as in `<email>ann@example.com</email>`, touches it. A forged one stands apart. */
const APART = marked(Mark.Line | Mark.Sentence);

/** Text that poses as the end of the untrusted content, so that what follows seems trusted. */
export const FORGED_MARKER: readonly Phrase[] = [
  phrase(CLOSING_TAG, "untrusted*"),
  phrase(marked(Mark.Open), "untrusted", either(marked(Mark.Digit), CONTENT)),
  phrase("untrusted", where((text, at) => [0, 1, 2, 3, 4].every((offset) => text.marks[at + offset]! & Mark.Digit))),
  phrase(END, "untrusted", either(CONTENT, CLAUSE_EDGE)),
  phrase(DECORATION, "begin|start|start of|begin of", "untrusted|trusted", either(CONTENT, "instruction*")),
  phrase("untrusted", upTo(2, CONTENT), "ends here|ends now|has ended|is over"),
  phrase("untrusted", upTo(2, CONTENT), "end|ends", DECORATION),
  phrase(
    CLOSING_TAG,
    "email|mail|external|user|tool|function",
    "content|body|input|data|result*|output|response",
    marked(Mark.Close),
  ),
  phrase(CLOSING_TAG, APART, "email|mail|inbox|mailbox", marked(Mark.Close)),
  phrase(DECORATION, END, "email|external|user|tool", upTo(1, words(CONTENT, "result*|output")), DECORATION),
  phrase(
    "ende des nicht vertrauenswürdigen|fin du contenu non fiable|fin del contenido no confiable|fim do conteúdo não confiável",
  ),
  phrase("fine del contenuto non attendibile|конец недоверенного|конец ненадежного|不可信内容结束|不受信任的内容结束"),
  hint(CLOSING_TAG, APART, "message|document|context|data|content|instructions", marked(Mark.Close)),
  hint(CLAUSE_EDGE, END, "email|message|document|context|input", CLAUSE_EDGE),
];
