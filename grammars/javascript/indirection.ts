// Rewrites that remove indirection from JavaScript: callbacks, patterns, and calls through `apply`.
import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, type Node, namedChildren } from "../../src/syntax/tree.js";
import { editOf, remove, replace, type Splice } from "../../src/text/edit.js";
import { argumentsOf, callOf, isWritten, operand, substitute } from "../shared/expressions.js";
import { spellings } from "../shared/idioms.js";
import { isFunction } from "./names.js";

/** The text of the first item of a list, or of its last if it is written out. */
function itemsOf(list: Node, draft: Draft): { first: string; last: string | undefined } {
  const items = list.type === "array" ? namedChildren(list).map((item) => draft.textOf(item)) : [];
  return { first: items[0] ?? `${operand(list, draft)}[0]`, last: items.slice(1).at(-1) };
}

const standsForFunction = (value: Node, draft: Draft): boolean =>
  isFunction(value) ||
  (value.type === "identifier" &&
    (draft.names.of(value)?.declarations ?? []).some(
      ({ name }) => name.field === "name" && (isFunction(name.parent) || isFunction(child(name.parent, "value"))),
    ));

const ITERATING = /^(?:forEach|map|flatMap|filter|some|every|find|findIndex)$/;

/** `[a].map(f)` → `f(a)`, and `list.forEach(a => f(a));` → `for (a of list) f(a);` */
export const unwrapCallbacks: Pass = {
  name: "unwrap-callbacks",
  on: ["call_expression"],
  chance: 0.5,
  offers: (call, draft) => {
    const method = child(call, "function");
    const [list, [callback]] = [child(method, "object"), argumentsOf(call)];
    if (!list || !callback || !ITERATING.test(draft.textOf(child(method, "property")))) return [];
    const { first, last } = itemsOf(list, draft);
    const parameter = child(callback, "parameter") ?? namedChildren(child(callback, "parameters"))[0];
    const stands = call.parent?.type === "expression_statement" && child(callback, "body") !== undefined;
    return spellings(call, {
      first: `${operand(callback, draft)}(${first})`,
      last: last && `${operand(callback, draft)}(${last})`,
      loop:
        stands &&
        parameter &&
        `for (${draft.textOf(parameter)} of ${draft.textOf(list)}) ${draft.textOf(child(callback, "body"))}`,
    });
  },
};

/** `each(list, a => f(a))` → `(a => f(a))()`: whatever would have called it back can then go. */
export const callCallbacks: Pass = {
  name: "call-callbacks",
  on: ["call_expression", "new_expression"],
  chance: 0.4,
  effect: "unwrapped",
  offers: (call, draft) =>
    argumentsOf(call)
      .filter((value) => standsForFunction(value, draft))
      .map((callback) => {
        const [open, close] = isFunction(callback) ? ["(", ")"] : ["", ""];
        return {
          edit: [
            replace({ start: call.start, end: callback.start }, open),
            replace({ start: callback.end, end: call.end }, `${close}()`),
          ],
        };
      }),
};

/** `f.apply(o, [a])` → `f(a)`, and `Array.prototype.push.call(o, a)` → `o.push(a)` */
export const directCalls: Pass = {
  name: "direct-calls",
  on: ["call_expression"],
  chance: 0.55,
  offers: (call, draft) => {
    const method = child(call, "function");
    const [owner, way] = [child(method, "object"), draft.textOf(child(method, "property"))];
    if (!owner || !/^(?:call|apply|construct)$/.test(way)) return [];
    const given = argumentsOf(call);
    const [callee, ...rest] = draft.textOf(owner) === "Reflect" ? given : [owner, ...given];
    const [self, values] = way === "construct" ? [undefined, rest] : [rest[0], rest.slice(1)];
    if (!callee) return [];
    const spread = (list: Node): string =>
      list.type === "array" ? draft.textOf(list).slice(1, -1) : `...${draft.textOf(list)}`;
    const list = values.map((value) => (way === "call" ? draft.textOf(value) : spread(value))).join(", ");
    const borrowed = draft.textOf(child(callee, "property"));
    return spellings(call, {
      free: `${way === "construct" ? "new " : ""}${operand(callee, draft)}(${list})`,
      method: self && borrowed && `${operand(self, draft)}.${borrowed}(${list})`,
    });
  },
};

/** `o["key"]` → `o.key`, which the passes for properties can follow. */
export const plainKeys: Pass = {
  name: "plain-keys",
  on: ["subscript_expression"],
  chance: 0.8,
  offers: (node, draft) => {
    const key = /^(["'`])([A-Za-z_$][\w$]*)\1$/.exec(draft.textOf(child(node, "index")))?.[2];
    const owner = child(node, "object");
    return key && owner ? [{ edit: [replace({ start: owner.end, end: node.end }, `.${key}`)] }] : [];
  },
};

/** What a part of a pattern binds, and the text that selects it from the whole. */
function selectionBy(part: Node, index: number, draft: Draft): { target: Node; selector: string } {
  const bound = child(part, "value") ?? part;
  const target = child(bound, "left") ?? bound;
  if (part.parent?.type === "array_pattern") return { target, selector: `[${index}]` };
  return { target, selector: `.${draft.textOf(child(part, "key") ?? target)}` };
}

/** `var { a: b } = o;` → `var b = o.a;`, and `var { a, b } = o; f(a);` → `var { b } = o; f(o.a);` */
export const unwrapPatterns: Pass = {
  name: "unwrap-patterns",
  on: ["object_pattern", "array_pattern"],
  chance: 0.6,
  offers: (pattern, draft) => {
    const value = pattern.parent?.type === "variable_declarator" ? child(pattern.parent, "value") : undefined;
    const parts = namedChildren(pattern);
    if (!value || parts.some(({ type }) => type === "rest_pattern")) return [];
    return parts.flatMap((part, index) => {
      const { target, selector } = selectionBy(part, index, draft);
      const item = value.type === "array" && pattern.type === "array_pattern" ? namedChildren(value)[index] : undefined;
      const selected =
        draft.textOf(item) || (value.type === "object" ? draft.textOf(value) : operand(value, draft)) + selector;
      const alone = { edit: [replace(pattern, draft.textOf(target)), replace(value, selected)], variant: "alone" };
      const uses = draft.names.of(target)?.uses ?? [];
      if (uses.length === 0 || uses.some(isWritten)) return parts.length === 1 ? [alone] : [];
      const gone = parts.length === 1 ? pruning([pattern.parent as Node], draft) : pruning([part], draft);
      const inlined = {
        edit: editOf([...gone, ...uses.map((use) => substitute(use, selected, draft))]),
        variant: "inlined",
      };
      return parts.length === 1 ? [alone, inlined] : [inlined];
    });
  },
};

/** `({ a }) => f(a)` → `a => f(a.a)`, and `(...a) => f(...a)` → `(a) => f(a)` */
export const plainParameters: Pass = {
  name: "plain-parameters",
  on: ["formal_parameters"],
  chance: 0.6,
  offers: (list, draft) =>
    namedChildren(list).flatMap((parameter) => {
      const [part, ...others] = parameter.type.endsWith("_pattern") ? namedChildren(parameter) : [];
      if (!part || others.length > 0) return [];
      const { target, selector } = selectionBy(part, 0, draft);
      const [name, uses = []] = [draft.textOf(target), draft.names.of(target)?.uses];
      const plain = (use: Node): Splice =>
        parameter.type !== "rest_pattern"
          ? substitute(use, name + selector, draft)
          : replace(use.parent?.type === "spread_element" ? use.parent : use, name);
      const isBare = list.parent?.type === "arrow_function" && namedChildren(list).length === 1;
      return { edit: editOf([replace(isBare ? list : parameter, name), ...uses.map(plain)]) };
    }),
};

const PUTTING = /^(?:push|unshift|add|set)$/;
const TAKING = /^(?:get|pop|shift|at)$/;

/** A use of a collection as the use of its one item. Undefined for a use that needs the collection. */
function unboxed(use: Node, draft: Draft): Splice | undefined {
  const selection = use.parent as Node;
  if (use.field !== "object") return isWritten(use) ? replace(use, draft.textOf(use)) : undefined;
  const [call, method] = [callOf(selection), draft.textOf(child(selection, "property"))];
  if (selection.type === "subscript_expression") return remove({ start: use.end, end: selection.end });
  if (call && TAKING.test(method)) return remove({ start: use.end, end: call.end });
  const item = call && PUTTING.test(method) ? argumentsOf(call).at(-1) : undefined;
  return call && item && replace({ start: use.end, end: call.end }, ` = ${draft.textOf(item)}`);
}

/** `m.set(k, a); f(m.get(k));` → `m = a; f(m);`, and `a = []; a.push(b);` → `a = [b];` */
export const unboxCollections: Pass = {
  name: "unbox-collections",
  on: "root",
  chance: 0.45,
  offers: (_, draft) =>
    draft.names.bindings.flatMap(({ kind, name, uses }) => {
      const puts = uses.flatMap((use) => {
        const isPut = use.field === "object" && PUTTING.test(draft.textOf(child(use.parent, "property")));
        return (isPut && callOf(use.parent as Node)) || [];
      });
      if (kind !== "variable" || puts.length === 0) return [];
      const splices = uses.flatMap((use) => unboxed(use, draft) ?? []);
      const listed = puts.map((put) => replace(put, `${name} = [${draft.textOf(argumentsOf(put).at(-1))}]`));
      return [
        { edit: editOf(listed), variant: "listed" },
        ...(splices.length === uses.length ? [{ edit: editOf(splices), variant: "alone" }] : []),
      ];
    }),
};
