// tree-sitter's grammar.json, and which of its symbols show in a tree.

export type Rule =
  | { readonly type: "BLANK" }
  | { readonly type: "STRING"; readonly value: string }
  | { readonly type: "PATTERN"; readonly value: string; readonly flags?: string }
  | { readonly type: "SYMBOL"; readonly name: string }
  | { readonly type: "SEQ" | "CHOICE"; readonly members: readonly Rule[] }
  | { readonly type: "FIELD"; readonly name: string; readonly content: Rule }
  | { readonly type: "ALIAS"; readonly value: string; readonly named: boolean; readonly content: Rule }
  | { readonly type: "REPEAT" | "REPEAT1" | "TOKEN" | "IMMEDIATE_TOKEN"; readonly content: Rule }
  | { readonly type: "PREC" | "PREC_LEFT" | "PREC_RIGHT" | "PREC_DYNAMIC" | "RESERVED"; readonly content: Rule };

export interface Rules {
  readonly rules: Readonly<Record<string, Rule>>;
  /** What may stand anywhere, such as comments. */
  readonly extras?: readonly Rule[];
  readonly inline?: readonly string[];
  readonly supertypes?: readonly string[];
}

/** The rule of a symbol. One that a scanner reads has none. */
export const ruleOf = ({ rules }: Rules, name: string): Rule | undefined =>
  Object.hasOwn(rules, name) ? rules[name] : undefined;

/** A hidden symbol has no node: its children join its parent's. */
export const isHidden = ({ inline, supertypes }: Rules, name: string): boolean =>
  name.startsWith("_") || inline?.includes(name) === true || supertypes?.includes(name) === true;

export const extrasOf = ({ extras = [] }: Rules): Set<string> =>
  new Set(extras.flatMap((rule) => (rule.type === "SYMBOL" ? rule.name : [])));

/** For each named node type, the rules that make one: its own, and those that go under its name. */
export function productionsOf(grammar: Rules): Map<string, Set<Rule>> {
  const productions = new Map<string, Set<Rule>>();
  const add = (type: string, rule: Rule | undefined): unknown =>
    rule && productions.set(type, (productions.get(type) ?? new Set()).add(rule));
  const pending: [Rule, alias?: string | undefined][] = Object.values(grammar.rules).map((rule) => [rule]);
  for (const [name, rule] of Object.entries(grammar.rules)) if (!isHidden(grammar, name)) add(name, rule);
  for (const [rule, alias] of pending) {
    if (rule.type === "ALIAS") pending.push([rule.content, rule.named ? rule.value : undefined]);
    else if (alias && rule.type === "SYMBOL") add(alias, ruleOf(grammar, rule.name));
    else if (alias && /^(?:STRING|PATTERN|REPEAT1?)$|TOKEN$/.test(rule.type)) add(alias, rule);
    else if ("members" in rule) for (const member of rule.members) pending.push([member, alias]);
    else if ("content" in rule) pending.push([rule.content, alias]);
  }
  return productions;
}
