// What a node's rule says of its children: which may go, with which tokens, and what may take their place.
import { firstEndingAfter } from "../../text/spans.js";
import { ERROR, isComment, MISSING, type Node, STAND_IN } from "../tree.js";
import { automatonOf, type Letter, type State } from "./automaton.js";
import { extrasOf, productionsOf, type Rules } from "./rules.js";

/** How many tokens before and after a child may go with it, the likeliest first. */
const WINDOWS = [
  [0, 0],
  [0, 1],
  [1, 0],
  [1, 1],
  [2, 0],
  [0, 2],
  [2, 1],
] as const;
/** Rules often allow a separator too many, as in `[a,]` or `class A { ; }`, but nobody wants it left. */
const SEPARATOR_WINDOWS = [
  [",", [0, 1]],
  [",", [1, 0]],
  [";", [0, 1]],
] as const;

const letterOf = (node: Node): Letter =>
  node.type === STAND_IN || node.type === MISSING ? { ...node, type: undefined } : node;

/** The state after some children. */
const run = (start: State | undefined, letters: readonly Letter[]): State | undefined =>
  letters.reduce<State | undefined>((state, letter) => state?.after(letter), start);

/** A node's children, read by its rule. */
export class Shape {
  /** `states` has the state before each item, and after the last. */
  constructor(
    private readonly items: readonly Node[],
    private readonly states: readonly State[],
  ) {}

  #indexOf(node: Node): number {
    return this.items.indexOf(node, firstEndingAfter(this.items, node.start - 1));
  }

  /** Whether the items from `index` on complete a node. In a list, the state is soon the one that they had. */
  #completes(from: State | undefined, index: number): boolean {
    let state = from;
    for (let at = index; state && state !== this.states[at]; at++) {
      if (at === this.items.length) return state.accepts;
      state = state.after(letterOf(this.items[at] as Node));
    }
    return state !== undefined;
  }

  /** How many tokens on each side go with an item. `left` has the nearest items that stay before it, with their states. */
  #windowFor(
    index: number,
    left: readonly (readonly [Node, State])[],
    own: State,
  ): readonly [number, number] | undefined {
    const neighbour = (step: number): Node | undefined => (step < 0 ? left.at(step)?.[0] : this.items[index + step]);
    const holds = ([before, after]: readonly [number, number]): boolean => {
      for (let step = -before; step <= after; step++) if (step !== 0 && neighbour(step)?.named !== false) return false;
      return this.#completes(before === 0 ? own : left.at(-before)?.[1], index + 1 + after);
    };
    // A node's last semicolon parts it from what follows, even where its rule does without one.
    const isSeparator = (token: string, step: number): boolean =>
      neighbour(step)?.type === token && !(token === ";" && index + step === this.items.length - 1);
    const [, withSeparator] =
      SEPARATOR_WINDOWS.find(([token, window]) => isSeparator(token, window[1] - window[0]) && holds(window)) ?? [];
    return withSeparator ?? WINDOWS.find(holds);
  }

  /** Whether a child can go, if need be with tokens beside it. */
  isRemovable(node: Node): boolean {
    const index = this.#indexOf(node);
    if (index < 0) return true;
    const left = [index - 2, index - 1]
      .filter((at) => at >= 0)
      .map((at) => [this.items[at] as Node, this.states[at] as State] as const);
    return this.#windowFor(index, left, this.states[index] as State) !== undefined;
  }

  /** Whether other children, or none, can take a child's place. */
  admits(place: Node, letters: readonly Letter[]): boolean {
    const index = this.#indexOf(place);
    return index >= 0 && this.#completes(run(this.states[index], letters), index + 1);
  }

  /** The tokens that go with some children, and those of the children that the rest cannot do without. */
  without(gone: ReadonlySet<Node>): { loose: Node[]; needed: Node[] } {
    const [loose, needed]: [Node[], Node[]] = [[], []];
    const left: (readonly [Node, State])[] = [];
    let state = this.states[0] as State;
    for (let index = 0; index < this.items.length; index++) {
      const item = this.items[index] as Node;
      const window = gone.has(item) ? this.#windowFor(index, left, state) : undefined;
      if (!window) {
        if (gone.has(item)) needed.push(item);
        left.push([item, state]);
        state = state.after(letterOf(item)) as State;
        continue;
      }
      const dropped = window[0] === 0 ? [] : left.splice(-window[0]);
      state = dropped[0]?.[1] ?? state;
      loose.push(...dropped.map(([token]) => token), ...this.items.slice(index + 1, index + 1 + window[1]));
      index += window[1];
    }
    return { loose, needed };
  }
}

export interface Shapes {
  /** Undefined where the children do not follow the rule, as in a tree that a grammar has rearranged. */
  of(parent: Node | undefined): Shape | undefined;
  /** Whether a node of some type can have just these children. */
  accepts(type: string, children: readonly Letter[]): boolean;
}

export function shapesOf(grammar: Rules): Shapes {
  const [productions, extras] = [productionsOf(grammar), extrasOf(grammar)];
  const automata = new Map<string, State | undefined>();
  const startOf = (type: string): State | undefined => {
    if (!automata.has(type)) automata.set(type, automatonOf(productions.get(type) ?? [], grammar));
    return automata.get(type);
  };
  function read({ type, children }: Node): Shape | undefined {
    const items = children.filter(
      (node) => !extras.has(node.type) && node.type !== ERROR && !(node.named && isComment(node)),
    );
    const states = [startOf(type)];
    for (const item of items) states.push(states.at(-1)?.after(letterOf(item)));
    return states.at(-1)?.accepts ? new Shape(items, states as State[]) : undefined;
  }
  const shapes = new WeakMap<Node, Shape | undefined>();
  return {
    of(parent) {
      if (parent && !shapes.has(parent)) shapes.set(parent, read(parent));
      return parent && shapes.get(parent);
    },
    accepts: (type, children) => run(startOf(type), children)?.accepts === true,
  };
}
