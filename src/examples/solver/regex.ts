// Regular expressions as the solver's languages, and a text that each one matches.
import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { regexOf } from "../graph/patterns.js";
import { apply, type Term, text } from "./terms.js";

type Part = AST.Pattern | AST.Alternative | AST.Element | AST.CharacterClassElement;

const language = (op: string, ...args: readonly Term[]): Term => apply("RegLan", op, ...args);
const word = (content: string): Term => language("str.to_re", text(content));
const range = (low: number, high: number): Term =>
  language("re.range", text(String.fromCharCode(low)), text(String.fromCharCode(high)));
const union = (parts: readonly Term[]): Term => language("re.union", language("re.none"), ...parts);
const otherThan = (part: Term): Term => language("re.diff", language("re.allchar"), part);

const SETS: Readonly<Record<string, string>> = {
  digit: "[0-9]",
  word: "[0-9A-Z_a-z]",
  space: "[\\t-\\r ]",
  any: "[^\\n\\r]",
};
const PLAIN = [..."abcxyzABCXYZ1234567890 -_.:/@#+=!"];
const MOST_REPEATS = 1000;

class Unsupported extends Error {}

const parsed = (source: string): AST.Pattern => new RegExpParser().parsePattern(source);

/** `^` and `$` say nothing where they are at the very ends of a pattern that must match a whole text. */
function isAtEdge(part: AST.Element, edge: 0 | -1): boolean {
  const { parent } = part;
  if (parent.type !== "Alternative" || parent.elements.at(edge) !== part) return false;
  return parent.parent.type === "Pattern" || isAtEdge(parent.parent, edge);
}

function translate(part: Part, flags: string): Term {
  const each = (parts: readonly Part[]): Term[] => parts.map((inner) => translate(inner, flags));
  const ignoresCase = flags.includes("i");
  switch (part.type) {
    case "Pattern":
    case "Group":
    case "CapturingGroup":
      return union(each(part.alternatives));
    case "Alternative":
      return language("re.++", word(""), ...each(part.elements));
    case "Character": {
      const mark = String.fromCharCode(part.value);
      return ignoresCase ? union([mark.toLowerCase(), mark.toUpperCase()].map(word)) : word(mark);
    }
    case "CharacterClassRange": {
      const [low, high] = [part.min.value, part.max.value];
      const otherCase = ([first, last, shift]: readonly [number, number, number]): Term =>
        range(Math.max(low, first) + shift, Math.max(0, Math.min(high, last) + shift));
      return union([range(low, high), ...(ignoresCase ? [otherCase([65, 90, 32]), otherCase([97, 122, -32])] : [])]);
    }
    case "CharacterClass":
      return part.negate ? otherThan(union(each(part.elements))) : union(each(part.elements));
    case "CharacterSet": {
      if (part.kind === "any" && flags.includes("s")) return language("re.allchar");
      const set = translate(parsed(SETS[part.kind] ?? ""), "");
      return "negate" in part && part.negate ? otherThan(set) : set;
    }
    case "Quantifier": {
      const [inner] = each([part.element]) as [Term];
      if (part.max !== Infinity) return language(`(_ re.loop ${part.min} ${part.max})`, inner);
      return part.min === 0
        ? language("re.*", inner)
        : language("re.++", language(`(_ re.^ ${part.min})`, inner), language("re.*", inner));
    }
    default:
      if (
        part.type === "Assertion" &&
        ["start", "end"].includes(part.kind) &&
        isAtEdge(part, part.kind === "start" ? 0 : -1)
      )
        return word("");
      throw new Unsupported();
  }
}

/** Whether a whole text matches a pattern. There is no such term for one with look-arounds or back-references. */
export function matching(subject: Term, pattern: string): Term | undefined {
  try {
    const { source, flags } = regexOf(pattern, "first");
    return apply("Bool", "str.in_re", subject, translate(parsed(source), flags));
  } catch (error) {
    if (error instanceof Unsupported || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Whether a text comes before a given one. */
export function before(subject: Term, bound: string): Term {
  const texts = bound.split("").reduceRight((rest, unit) => {
    const lower = language("re.++", range(0, Math.max(0, unit.charCodeAt(0) - 1)), language("re.all"));
    return union([word(""), lower, language("re.++", word(unit), rest)]);
  }, language("re.none"));
  return apply("Bool", "str.in_re", subject, texts);
}

/** A text that the pattern is likely to match. One group's text can be given, with the group's number. */
export function textMatching(pattern: string, given?: readonly [group: number, text: string]): string | undefined {
  let groups = 0;
  const captured = new Map<Part, string>();
  const sample = (part: Part): string => {
    switch (part.type) {
      case "Pattern":
      case "Group":
        return sample(part.alternatives[0] as Part);
      case "CapturingGroup": {
        const isGiven = ++groups === given?.[0];
        const own = sample(part.alternatives[0] as Part);
        return captured.set(part, isGiven ? given[1] : own).get(part) ?? "";
      }
      case "Backreference":
        return captured.get(part.resolved as Part) ?? "";
      case "Alternative":
        return part.elements.map(sample).join("");
      case "Character":
        return String.fromCharCode(part.value);
      case "Quantifier":
        return sample(part.element).repeat(Math.min(MOST_REPEATS, part.max, Math.max(part.min, 1)));
      case "Assertion":
        return "";
      default:
        return [...PLAIN, ...part.raw].find((mark) => new RegExp(part.raw).test(mark)) ?? "";
    }
  };
  try {
    return sample(parsed(regexOf(pattern, "first").source));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
