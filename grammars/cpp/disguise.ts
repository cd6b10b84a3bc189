// What tree-sitter-cpp misreads in real C++, and how it is hidden from it.
import { type Edit, editOf, replace, type Splice } from "../../src/text/edit.js";
import { lengthOf } from "../../src/text/spans.js";
import { afterName } from "./declarations.js";
import { spellingOf } from "./forms.js";
import { isName, type Range, single, type Tokens, TYPE_KEYWORDS } from "./tokens.js";

/** The attribute that starts at a token, if one does. The name of a symbol in assembly counts as one. */
export function attributeAt(tokens: Tokens, index: number): Range | undefined {
  const word = tokens.at(index);
  if (word === "[") return tokens.at(index + 1) === "[" && tokens.opens(index, "[") ? tokens.group(index) : undefined;
  if (/^(?:__extension__|__restrict(?:__)?|_Nonnull|_Nullable)$/.test(word)) return single(index);
  const isLabel = /^(?:__)?asm(?:__)?$/.test(word) && !/^[;{}]?$/.test(tokens.at(index - 1));
  const isBracketed = isLabel || /^(?:__attribute(?:__)?|__declspec|alignas)$/.test(word);
  return isBracketed && tokens.opens(index + 1, "(") ? { from: index, to: tokens.after(index + 1) } : undefined;
}

/** Builtins whose arguments are types. In angle brackets, the parser takes them. */
const TAKES_TYPES =
  /^(?:__(?:is|has|reference|array)_\w+|__underlying_type|__typeof(?:__)?|typeof|_Atomic|typeid|__alignof(?:__)?|__builtin_(?:va_arg|bit_cast|offsetof|convertvector))$/;

/** Words that the parser does not know, each with one that it does and that has the same place in the grammar. */
const STAND_INS: Readonly<Record<string, string>> = {
  __int128: "long",
  _Complex: "volatile",
  __complex__: "volatile",
  __real__: "~",
  __imag__: "~",
  __decltype: "decltype",
  __const: "const",
  __volatile__: "volatile",
  _Static_assert: "static_assert",
};

/** A library's own function may have a name like a builtin's. */
const followsType = (tokens: Tokens, index: number): boolean =>
  isName(tokens.at(index - 1)) || TYPE_KEYWORDS.has(tokens.at(index - 1)) || tokens.at(index - 1) === "::";

/**
 * The parser does without these: the second `...` of two, `extern` before `template`, `typename` in an expression, the
 * `this` of an explicit object parameter, and a lambda's `static`.
 */
function isUnexpected(tokens: Tokens, index: number): boolean {
  const word = tokens.at(index);
  const [before, after] = [tokens.at(index - 1), tokens.at(index + 1)];
  if (word === "this") return before === "(" && /^[A-Za-z_]/.test(after) && !/^(?:and|or|not_eq)$/.test(after);
  if (word === "static") return ["]", ")"].includes(before) && ["{", "->"].includes(after);
  if (word === "typename") return ["(", "{"].includes(tokens.at(afterName(tokens, index + 1)));
  return word === "..." ? before === "..." : word === "extern" && after === "template";
}

/** Splices that keep every length, and that make a range of tokens one that the parser reads. */
export function disguised(tokens: Tokens, { from, to }: Range, isMember = false): Edit {
  const splices: Splice[] = [];
  const mask = (range: Range, text: string): unknown => {
    const span = tokens.span(range);
    return splices.push(replace(span, text.padEnd(lengthOf(span))));
  };
  for (let index = from; index < to; index++) {
    const [word, attribute] = [tokens.at(index), attributeAt(tokens, index)];
    if (attribute) mask(attribute, "");
    else if (Object.hasOwn(STAND_INS, word)) mask(single(index), STAND_INS[word] as string);
    else if (TAKES_TYPES.test(word) && tokens.opens(index + 1, "(") && !followsType(tokens, index)) {
      mask(single(index + 1), "<");
      mask(single(tokens.after(index + 1) - 1), ">");
    } else if ((word === "delete" || word === "default") && tokens.at(index - 1) === "=" && !isMember)
      mask(single(index), "0");
    else if (word === "::" && tokens.at(index + 1) === "*")
      mask({ from: spellingOf(tokens, index + 1).from, to: index + 1 }, "");
    else if (word === "if" && [1, 2].some((ahead) => tokens.at(index + ahead) === "consteval"))
      mask({ from: index + 1, to: index + (tokens.at(index + 1) === "!" ? 3 : 2) }, "(0)");
    else if (isUnexpected(tokens, index)) mask(single(index), "");
  }
  return editOf(splices);
}
