// The children that a node type may have, as a finite automaton over their types.
import { extrasOf, isHidden, type Rule, type Rules, ruleOf } from "./rules.js";

/** A child, as far as a rule can tell. Without a type it is any child in that field. */
export interface Letter {
  readonly type: string | undefined;
  readonly named: boolean;
  readonly field: string | undefined;
}

/** Where a list of children has led. */
export interface State {
  readonly accepts: boolean;
  /** Undefined where no list goes on with this child. */
  after(letter: Letter): State | undefined;
}

/** A state of the nondeterministic automaton. */
interface Vertex {
  readonly id: number;
  readonly free: Vertex[];
  readonly edges: (readonly [Letter, Vertex])[];
}

/** What the rules around a symbol make of it. */
interface Context {
  readonly field?: string | undefined;
  readonly alias?: { readonly value: string; readonly named: boolean };
}

/** Hidden rules are spelled out at each use, which can multiply. A type that needs more has no automaton. */
const MOST_VERTICES = 20_000;

/** The text of a token that is one fixed string. Only such a token has a node. */
const literalOf = (rule: Rule): string | undefined =>
  rule.type === "STRING" ? rule.value : "content" in rule ? literalOf(rule.content) : undefined;

/** Thompson's construction. A hidden rule that recurses loops back instead, which accepts a little too much. */
function graphOf(productions: Iterable<Rule>, grammar: Rules): readonly [start: Vertex, end: Vertex] | undefined {
  let count = 0;
  const vertex = (): Vertex => ({ id: count++, free: [], edges: [] });
  const [open, extras] = [new Map<string, readonly [Vertex, Vertex]>(), extrasOf(grammar)];
  const step = (from: Vertex, to: Vertex, own: Context["alias"], { field, alias = own }: Context): unknown =>
    alias
      ? from.edges.push([{ type: alias.value, named: alias.named, field: alias.named ? field : undefined }, to])
      : from.free.push(to);

  function linkSymbol(name: string, from: Vertex, to: Vertex, context: Context): unknown {
    const rule = ruleOf(grammar, name);
    if (extras.has(name) && !context.alias) return from.free.push(to);
    if (!isHidden(grammar, name)) return step(from, to, { value: name, named: true }, context);
    if (!rule || (context.alias && !grammar.inline?.includes(name))) return step(from, to, undefined, context);
    // A hidden rule that is one string may have become a hidden token.
    if (literalOf(rule) !== undefined) step(from, to, undefined, context);
    const outer = open.get(name);
    const [entry, exit] = outer ?? [vertex(), vertex()];
    from.free.push(entry);
    exit.free.push(to);
    if (outer) return undefined;
    open.set(name, [entry, exit]);
    link(rule, entry, exit, context);
    return open.delete(name);
  }

  function link(rule: Rule, from: Vertex, to: Vertex, context: Context): unknown {
    if (count > MOST_VERTICES) return undefined;
    switch (rule.type) {
      case "BLANK":
        return from.free.push(to);
      case "SYMBOL":
        return linkSymbol(rule.name, from, to, context);
      case "CHOICE":
        return rule.members.map((member) => link(member, from, to, context));
      case "SEQ": {
        const stops = [from, ...rule.members.map(vertex)];
        stops.at(-1)?.free.push(to);
        return rule.members.map((member, at) => link(member, stops[at] as Vertex, stops[at + 1] as Vertex, context));
      }
      case "REPEAT":
      case "REPEAT1": {
        const [entry, exit] = [vertex(), vertex()];
        from.free.push(...(rule.type === "REPEAT" ? [entry, to] : [entry]));
        exit.free.push(entry, to);
        return link(rule.content, entry, exit, context);
      }
      case "FIELD":
        return link(rule.content, from, to, { ...context, field: rule.name });
      case "ALIAS":
        return link(rule.content, from, to, { ...context, alias: rule });
      case "STRING":
      case "PATTERN":
      case "TOKEN":
      case "IMMEDIATE_TOKEN": {
        const value = literalOf(rule);
        return step(from, to, value === undefined ? undefined : { value, named: false }, context);
      }
      default:
        return link(rule.content, from, to, context);
    }
  }

  const ends = [vertex(), vertex()] as const;
  for (const rule of productions) link(rule, ...ends, {});
  return count > MOST_VERTICES ? undefined : ends;
}

const matches = (edge: Letter, { type, named, field }: Letter): boolean =>
  edge.named === named && (type === undefined || edge.type === type) && (!named || edge.field === field);

/** The start of the automaton for some rules. Its states are made, by the subset construction, as they are reached. */
export function automatonOf(productions: Iterable<Rule>, grammar: Rules): State | undefined {
  const [start, end] = graphOf(productions, grammar) ?? [];
  const states = new Map<string, State>();
  function stateOf(seeds: readonly Vertex[]): State | undefined {
    if (seeds.length === 0) return undefined;
    const reached = new Set(seeds);
    for (const { free } of reached) for (const next of free) reached.add(next);
    const members = [...reached].filter((each) => each.edges.length > 0 || each === end).sort((a, b) => a.id - b.id);
    const key = members.map(({ id }) => id).join();
    // By field and then by type, since joining the two for each child would cost more than all else.
    const successors = new Map<string | false | undefined, Map<string | undefined, State | null>>();
    const state: State = states.get(key) ?? {
      accepts: reached.has(end as Vertex),
      after(letter) {
        const field = letter.named && letter.field;
        const known = successors.get(field)?.get(letter.type);
        if (known !== undefined) return known ?? undefined;
        const edges = members.flatMap((member) => member.edges.filter(([edge]) => matches(edge, letter)));
        const next = stateOf(edges.map(([, to]) => to));
        successors.set(field, (successors.get(field) ?? new Map()).set(letter.type, next ?? null));
        return next;
      },
    };
    states.set(key, state);
    return state;
  }
  return start && stateOf([start]);
}
