import { Doubts } from "./doubts.js";
import { type Callable, type Choice, expressionsOf, type Graph, inputOf, type Operator } from "./graph.js";

/**
 * What a site can be seen to do. `row`: it gives a row. `reject`: it turns one away. `match`: all inputs meet on a key.
 * `pair`: two rows share a key. `apart`: two differ in it. `only N`: a row of input N has no partner.
 * `from N`: a row comes from input N, or a choice gives result N.
 */
export type Goal = "row" | "reject" | "match" | "pair" | "apart" | `only ${number}` | `from ${number}`;
export type Site = Operator | Choice;

/** One behaviour that examples should show. */
export interface Case {
  readonly operator: Operator;
  readonly site: Site;
  readonly goal: Goal;
  readonly text: string;
}

type Wording = readonly [Goal, string];

const PASSES: Wording = ["row", "a row passes"];
const APART: Wording = ["apart", "two rows differ in their keys"];

const nameOf = (operator: Operator): string => operator.label?.alias ?? nameOf(inputOf(operator));

function goalsOf(operator: Operator): readonly Wording[] {
  const { inputs } = operator;
  switch (operator.kind) {
    case "filter":
      return operator.mustPass ? [PASSES] : [PASSES, ["reject", "a row does not pass"]];
    case "join": {
      const unmatched = inputs.flatMap((input, side): Wording[] =>
        operator.required[1 - side] === false ? [[`only ${side}`, `a row of ${nameOf(input)} has no partner`]] : [],
      );
      return [["match", "rows join"], ...unmatched];
    }
    case "group":
      return [
        inputs.length > 1 ? ["match", "a group has rows of every input"] : ["pair", "a group has two or more rows"],
      ];
    case "union":
      return inputs.map((input, side) => [`from ${side}`, `a row comes from ${nameOf(input)}`]);
    case "distinct":
      return [["pair", "a duplicate is removed"]];
    case "sort":
      return [APART];
    case "rank":
      return operator.by.length > 0 ? [APART, ["pair", "two rows share a rank"]] : [["row", "it has a row"]];
    default:
      return [["row", "it has a row"]];
  }
}

function branchesOf(operator: Operator): Case[] {
  const choices = operator.kind === "project" ? expressionsOf(operator).filter((part) => part.kind === "choice") : [];
  return choices.flatMap((site) =>
    site.results.map((_, index): Case => {
      const text = `the condition at ${site.at.line}:${site.at.column} takes branch ${index + 1}`;
      return { operator, site, goal: `from ${index}`, text };
    }),
  );
}

/** The unknown functions that decide whether some rows show a case. */
function needsOf({ operator, site, goal }: Case, doubts: Doubts): readonly Callable[] {
  const { own, keys, emptiness } = doubts.of(operator);
  if (site.kind === "choice") return [...new Set([...own, ...(doubts.expressions.get(site) ?? [])])];
  if (operator.kind === "union") return doubts.of(inputOf(operator, Number(goal.slice("from ".length)))).emptiness.own;
  return goal === "row" ? emptiness.own : [...new Set([...own, ...keys.own])];
}

/** A graph with its cases, which are in the order of the graph. */
export class Program {
  /** Those that rows can be found for. */
  readonly cases: readonly Case[];
  /** Every case, with the unknown functions that it depends on. */
  readonly needs = new Map<Case, readonly Callable[]>();
  readonly doubts: Doubts;
  readonly #bySite = new Map<Site, Map<Goal, Case>>();

  constructor(readonly graph: Graph) {
    this.doubts = new Doubts(graph);
    for (const operator of graph.filter(({ label }) => label)) {
      const own = goalsOf(operator).map(([goal, text]): Case => ({ operator, site: operator, goal, text }));
      for (const item of [...own, ...branchesOf(operator)]) this.needs.set(item, needsOf(item, this.doubts));
    }
    for (const [item, needed] of this.needs)
      if (needed.length === 0)
        this.#bySite.set(item.site, (this.#bySite.get(item.site) ?? new Map()).set(item.goal, item));
    this.cases = [...this.#bySite.values()].flatMap((goals) => [...goals.values()]);
  }

  caseAt(site: Site, goal: Goal): Case | undefined {
    return this.#bySite.get(site)?.get(goal);
  }
}
