// The two questions that the solver is asked.
import type { Case, Program } from "../graph/cases.js";
import { builtinOf } from "../graph/functions.js";
import type { Expression, Operator, OperatorOf, Source } from "../graph/graph.js";
import { expressionsOf, hostOf, inputOf } from "../graph/graph.js";
import { inOrder, type Line, loaded } from "../graph/lines.js";
import { firstOfEach, restOf } from "./bags.js";
import { sameRow } from "./compare.js";
import { Encoder } from "./encoder.js";
import { grouped } from "./keyed.js";
import { atMost, int, less, ZERO } from "./numbers.js";
import { FAILURES } from "./operations.js";
import { anyOf, sizeOf, where } from "./rows.js";
import { constantRow, type Member, type Rows } from "./symbols.js";
import { all, FALSE, not, type Term, TRUE, variable } from "./terms.js";
import type { Unknowns } from "./unknowns.js";

export interface Formula {
  readonly goal: Term;
  /** Whether the lack of a model shows that no data at all would do. */
  readonly isProof: boolean;
}

export type Question = (unknowns: Unknowns) => Formula;

const areOneRow = (a: Member, b: Member): Term => (a.identity && b.identity ? sameRow(a.identity, b.identity) : FALSE);

function memoised<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const known = new Map<Key, Result>();
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as Result);
}

/**
 * Which lines would show this case? It walks backwards from the case to the loads. Each operator asks its inputs for
 * as few rows as it needs, and each such request ends in an unknown line of its own. Other rows are left out of account.
 */
export function backwards(program: Program, item: Case): Question {
  return (unknowns) => {
    const encoder = new Encoder(program, [item], unknowns, memoised(request));

    /** One request may bring several rows, as FLATTEN does. Any of them may be the one that is meant. */
    function oneRow(operator: Operator): readonly Member[] {
      const { members } = request(operator);
      return members.length < 2
        ? members
        : where(members, () => variable("Bool", (self) => ({ wishes: [["small", self]] })));
    }

    function group(operator: OperatorOf<"group">): Rows {
      const size = unknowns.setting.sizes.get(operator) ?? 1;
      const requests = operator.inputs.map((input) => Array.from({ length: size }, () => oneRow(input)));
      const inputs = requests.map((each) => ({ members: firstOfEach(each.flat(), areOneRow) }));
      const leaders = requests.map(([members = []]) => ({ members }));
      return grouped(encoder, operator, inputs, leaders, (side, listed, belongs) => {
        const isNew = (row: Member): Term => not(anyOf(where(listed, (other) => areOneRow(other, row))));
        const draw = (): Member[] => where(where(oneRow(inputOf(operator, side)), belongs), isNew);
        return restOf(unknowns.overflow(operator, size), draw);
      });
    }

    function request(operator: Operator): Rows {
      if (operator.kind === "group") return group(operator);
      if (operator.kind === "load") {
        const { when, values } = unknowns.slot(operator.source);
        return encoder.step(operator, [{ members: [{ when, values: encoder.loaded(operator, values) }] }]);
      }
      if (operator.kind === "limit") {
        const count = encoder.countOf(operator);
        const members = where(request(inputOf(operator)).members, () => less(ZERO, count));
        encoder.show(operator, "row", () => anyOf(members));
        return { members: count.value === 1n ? members.map((member) => ({ ...member, identity: [] })) : members };
      }
      const least = operator === item.operator && (item.goal === "pair" || item.goal === "apart") ? 2 : 1;
      const size = Math.max(least, unknowns.setting.sizes.get(operator) ?? 1);
      const rowsOf = (input: Operator): Rows => {
        const several = (): Member[] =>
          firstOfEach(Array.from({ length: size }, () => oneRow(input)).flat(), areOneRow);
        // A rank counts rows beyond those that are asked for.
        if (operator.kind === "rank")
          return { members: several(), rest: { count: unknowns.overflow(operator, size), draw: () => [] } };
        return size > 1 ? { members: several() } : request(input);
      };
      return encoder.step(operator, operator.inputs.map(rowsOf));
    }

    request(hostOf(program.graph, item.operator));
    return { goal: encoder.goal, isProof: encoder.isSound };
  };
}

/**
 * Which few lines would, together with the `fixed` ones, show all these cases? There is one unknown line for each of
 * `sources`. Every row is accounted for, so this sees how rows get in each other's way. But it proves nothing.
 */
export function together(
  program: Program,
  cases: readonly Case[],
  fixed: readonly Line[],
  sources: readonly Source[],
): Question {
  return (unknowns) => {
    const slots = sources.map((source) => unknowns.slot(source));
    const scalars = new Set<Rows>();
    const rowsOf: (operator: Operator) => Rows = memoised((operator) => {
      if (operator.kind !== "load") return encoder.step(operator, operator.inputs.map(rowsOf));
      const isOwn = ({ source }: { source: Source }): boolean => source === operator.source;
      const known = inOrder(fixed)
        .filter(isOwn)
        .map((line) => ({ when: TRUE, values: constantRow(loaded(operator, line), operator.schema) }));
      const unknown = slots
        .filter(isOwn)
        .map(({ when, values }) => ({ when, values: encoder.loaded(operator, values) }));
      return encoder.step(operator, [{ members: [...known, ...unknown] }]);
    });
    const encoder = new Encoder(program, cases, unknowns, (operator) => {
      scalars.add(rowsOf(operator));
      return rowsOf(operator);
    });
    const mayFail = (part: Expression): boolean => part.kind === "call" && (builtinOf(part) ?? "") in FAILURES;
    const fallible = program.graph.filter((operator) => expressionsOf(operator).some(mayFail));
    for (const operator of [...cases.map((item) => item.operator), ...fallible])
      rowsOf(hostOf(program.graph, operator));
    return {
      goal: all([encoder.goal, ...Array.from(scalars, (rows) => atMost(sizeOf(rows), int(1)))]),
      isProof: false,
    };
  };
}
