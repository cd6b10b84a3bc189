import type { Fact, Rule } from "../../grammars/slice/rules.js";

/** Makes what gives all that follows from some facts, without any of the `barred`. */
export function closureUnder(
  rules: readonly Rule[],
): (given: readonly Fact[], barred: ReadonlySet<Fact>) => ReadonlySet<Fact> {
  const waiting = new Map<Fact, Rule[]>();
  for (const rule of rules)
    for (const premise of rule.premises) if (!waiting.get(premise)?.push(rule)) waiting.set(premise, [rule]);
  return (given, barred) => {
    const facts = new Set(given.filter((fact) => !barred.has(fact)));
    for (const fact of facts)
      for (const { premises, conclusion } of waiting.get(fact) ?? [])
        if (!barred.has(conclusion) && premises.every((premise) => facts.has(premise))) facts.add(conclusion);
    return facts;
  };
}
