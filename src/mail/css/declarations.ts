import { memoize } from "./memo.ts";
import { ALIASES, LONGHANDS } from "./properties.ts";
import { SHORTHANDS } from "./shorthands.ts";
import { mayMatter, parseStatements, type Statement } from "./statements.ts";
import { countValues, identOf, isDelim, nameSet, parseValues, type Value } from "./values.ts";

/** A valid declaration of one longhand or custom property. */
export interface Declaration {
  readonly property: string;
  readonly values: readonly Value[];
  readonly important: boolean;
  /** Set when `values` holds a `var()`: the property as written, to be expanded once the references are known. */
  readonly pending?: string;
  /** What reading the value costs each element that it applies to. */
  readonly cost: number;
}

/** The keywords that every property accepts. */
export const WIDE_KEYWORDS: ReadonlySet<string> = nameSet("inherit initial unset revert revert-layer");
const NONE: readonly Declaration[] = [];
const INITIAL = parseValues("initial");

function hasReference(value: Value): boolean {
  return (value.kind === "function" && (value.name === "var" || value.name === "env")) ||
    value.children.some(hasReference);
}

/** Quirks mode reads `color: ffffff` as a colour. */
function withHash(values: readonly Value[]): readonly Value[] {
  const [value] = values;
  if (values.length !== 1 || (value!.kind !== "ident" && value!.kind !== "number")) return values;
  const digits = value!.kind === "number" ? value!.text.padStart(6, "0") : value!.text;
  return /^(?:[0-9a-f]{3}){1,2}$/i.test(digits) ? parseValues(`#${digits}`) : values;
}

/** The longhands that `property: values` sets. Empty when it is invalid or has no bearing on visibility. */
export function expand(property: string, values: readonly Value[], quirks: boolean): [string, readonly Value[]][] {
  const shorthand = SHORTHANDS.get(property);
  if (values.length === 0 || (!shorthand && !LONGHANDS.has(property))) return [];
  const longhands = shorthand?.longhands ?? [property];
  if (values.length === 1 && WIDE_KEYWORDS.has(identOf(values[0]))) return longhands.map((name) => [name, values]);
  const hashless = quirks && (property === "color" || property === "background-color");
  const parts = shorthand ? shorthand.parse(values) : [hashless ? withHash(values) : values];
  if (!parts?.every((part, index) => !part || LONGHANDS.get(longhands[index]!)!(part, quirks))) return [];
  return longhands.map((name, index) => [name, parts[index] ?? INITIAL]);
}

/** Reads one `name: value` into the declarations that it stands for. */
export function readDeclaration(source: readonly Value[], quirks: boolean): Declaration[] {
  const [name] = source;
  if (name?.kind !== "ident" || !isDelim(source[1], ":")) return [];
  const custom = name.text.startsWith("--");
  const written = custom ? name.text : ALIASES.get(name.name) ?? name.name;
  if (!custom && !LONGHANDS.has(written) && !SHORTHANDS.has(written)) return [];
  const important = identOf(source.at(-1)) === "important" && isDelim(source.at(-2), "!");
  const values = source.slice(2, important ? -2 : undefined);
  if (values.some((value) => isDelim(value, "!"))) return [];
  if (custom) return [{ property: written, values, important, cost: 1 }];
  if (values.some(hasReference)) {
    const longhands = SHORTHANDS.get(written)?.longhands ?? [written];
    return longhands.map((property) => ({ property, values, important, pending: written, cost: 1 }));
  }
  return expand(written, values, quirks).map((part) => ({
    property: part[0],
    values: part[1],
    important,
    cost: countValues(part[1]),
  }));
}

/** Reads declarations in one of the two modes of a document. */
export interface DeclarationReader {
  /** The declarations that a statement stands for. */
  statement(statement: Statement): readonly Declaration[];
  /** The declarations in the text of a `style` attribute. */
  attribute(css: string): readonly Declaration[];
}

/** A reader that remembers what it has read, since a mail repeats most of its declarations. */
export function createReader(quirks: boolean): DeclarationReader {
  const read = memoize((source) => mayMatter({ source }) ? readDeclaration(parseValues(source), quirks) : NONE);
  const statement = ({ source, block }: Statement): readonly Declaration[] => block ? NONE : read(source);
  const attribute = memoize((css: string): Declaration[] => {
    // A loop, because `flatMap` is several times slower.
    const declarations: Declaration[] = [];
    for (const each of parseStatements(css, "attribute")) declarations.push(...statement(each));
    return declarations;
  });
  return { statement, attribute: (css) => css ? attribute(css) : NONE };
}
