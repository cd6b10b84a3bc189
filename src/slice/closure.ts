import type { Fact, Rule } from "../../grammars/slice/rules.js";

/** Makes what gives all that follows from some facts. */
export function closureUnder(rules: readonly Rule[]): (given: Iterable<Fact>) => ReadonlySet<Fact> {
  const waiting = new Map<Fact, Rule[]>();
  for (const rule of rules)
    for (const premise of rule.premises) if (!waiting.get(premise)?.push(rule)) waiting.set(premise, [rule]);
  return (given) => {
    const facts = new Set(given);
    for (const fact of facts)
      for (const { premises, conclusion } of waiting.get(fact) ?? [])
        if (premises.every((premise) => facts.has(premise))) facts.add(conclusion);
    return facts;
  };
}
