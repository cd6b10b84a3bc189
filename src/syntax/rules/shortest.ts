// Each node type's stand-in: the shortest text that its rules derive.
import { productionsOf, type Rule, type Rules, ruleOf } from "./rules.js";

/** A pattern stands for the first of these that it matches. */
const SAMPLES = ["", "a", "0", "A", "$a", "@a", ":a", "'a", ".0", "0.0", "\n"];
/** What a scanner reads is unknown, unless its name says that it is white space. */
const LAYOUT = /^_.*(?:newline|line_|dent|semicolon|layout|eof|terminator|concat)/;
/** A longer text is no likelier to work than the one that it would replace. */
const LONGEST = 8;

function sampleOf(pattern: string, flags = ""): string | undefined {
  // Patterns are written for Rust's engine, so JavaScript may read one in either mode or in none.
  for (const mode of ["u", ""]) {
    try {
      const whole = new RegExp(`^(?:${pattern})$`, mode + flags.replace(/[^is]/g, ""));
      return SAMPLES.find((sample) => whole.test(sample));
    } catch {}
  }
  return undefined;
}

/** Of equal texts, a word or a number comes before a mark. */
const rankOf = (text: string): number => 2 * text.length + Number(!/^[\da-z]/.test(text));

const shortestOf = (texts: readonly (string | undefined)[]): string | undefined =>
  texts.reduce(
    (best, text) => (text !== undefined && (best === undefined || rankOf(text) < rankOf(best)) ? text : best),
    undefined,
  );

export function standInsOf(grammar: Rules): (readonly [type: string, text: string])[] {
  const known = new Map<string, string | undefined>();
  const samples = new Map<Rule, string | undefined>();
  function textOf(rule: Rule, inToken = false): string | undefined {
    switch (rule.type) {
      case "BLANK":
      case "REPEAT":
        return "";
      case "STRING":
        return rule.value;
      case "PATTERN":
        if (!samples.has(rule)) samples.set(rule, sampleOf(rule.value, rule.flags));
        return samples.get(rule);
      case "SYMBOL":
        return !ruleOf(grammar, rule.name) && LAYOUT.test(rule.name) ? "" : known.get(rule.name);
      case "CHOICE":
        return shortestOf(rule.members.map((member) => textOf(member, inToken)));
      case "SEQ":
        return rule.members.reduce<string | undefined>((left, member) => {
          const right = left === undefined ? undefined : textOf(member, inToken);
          const fuses = !inToken && /\w$/.test(left ?? "") && /^\w/.test(right ?? "");
          return right === undefined ? undefined : `${left}${fuses ? " " : ""}${right}`;
        }, "");
      case "ALIAS":
        return rule.named ? textOf(rule.content, inToken) || undefined : rule.value;
      default:
        return textOf(rule.content, inToken || rule.type.endsWith("TOKEN"));
    }
  }
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const [name, rule] of Object.entries(grammar.rules)) {
      const best = shortestOf([known.get(name), textOf(rule)]);
      hasChanged ||= best !== known.get(name);
      known.set(name, best);
    }
  }
  return [...productionsOf(grammar)]
    .map(([type, rules]) => [type, shortestOf([...rules].map((rule) => textOf(rule)))?.trim() ?? ""] as const)
    .filter(([, text]) => text !== "" && text.length <= LONGEST)
    .sort(([, a], [, b]) => rankOf(a) - rankOf(b) || Number(a > b) - Number(a < b));
}
