// The places that a variable is at some time another name for, or for a part of. To change its value changes theirs.
import { type Binding, placesOf } from "../../src/syntax/names.js";
import { child, closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { contains } from "../../src/text/spans.js";
import { argumentsOf, isCall, isSelection } from "../shared/expressions.js";
import { isConditional, isShortCircuit } from "../shared/logic.js";
import { bare, COPIER, isAnyAssignment, isList, isPattern, receiverOf, returnedBy } from "./roles.js";
import type { Symbols } from "./symbols.js";

export interface Alias {
  readonly place: Node;
  /** The variable holds an item of what is there, which a copy or a view of that holds too. */
  readonly isItem: boolean;
}

const isNaming = ofType("variable_declarator", "named_expression");
const isIteration = ofType("for_in_statement", "for_statement", "for_in_clause");

const givesPart = (method: string, { functions }: Symbols): boolean =>
  /^(?:get|find)$/.test(method) || !(functions.has(method) || COPIER.test(method));

/** The outer variables whose very values a call of the program's own function gives, as `settings()` does the settings. */
export const sharedBy = (call: Node, symbols: Symbols): Node[] =>
  (symbols.functions.get(symbols.calleeNameOf(call)) ?? []).flatMap((callee) =>
    returnedBy(callee).filter((value) => {
      const variable = symbols.variableOf(value);
      return !symbols.isForeign(variable) && !variable?.declarations.some(({ name }) => contains(callee, name));
    }),
  );

/** The places whose values a value may be, or be a part of. With `sharesItems`, also those that it may be made from. */
function sourcesOf(value: Node | undefined, sharesItems: boolean, symbols: Symbols): Node[] {
  const inner = bare(value);
  if (!inner) return [];
  const among = (nodes: readonly (Node | undefined)[]): Node[] =>
    nodes.flatMap((each) => sourcesOf(each, sharesItems, symbols));
  if (isAnyAssignment(inner)) return among([child(inner, "left"), child(inner, "right")]);
  if (isConditional(inner) || isShortCircuit(inner) || (sharesItems && isList(inner)))
    return among(namedChildren(inner).filter(({ field }) => field !== "condition"));
  if (isCall(inner) && sharesItems) return among([receiverOf(inner), ...argumentsOf(inner)]);
  if (isCall(inner))
    return [
      ...(givesPart(symbols.calleeNameOf(inner), symbols) ? among([receiverOf(inner)]) : []),
      ...sharedBy(inner, symbols),
    ];
  return isSelection(inner) || !symbols.isForeign(symbols.variableOf(inner)) ? [inner] : [];
}

/** Where a variable has its values from. `isItem` says that an item of its value is changed. */
export const originsOf = (variable: Binding, isItem: boolean, symbols: Symbols): Alias[] =>
  placesOf(variable).flatMap((name) => {
    const target = closest(name, ({ parent }) => !isPattern(parent)) as Node;
    const isWalked = target.field === "left" && isIteration(target.parent);
    const isGiven =
      name.field === "left" ? isAnyAssignment(name.parent) : name.field === "name" && isNaming(name.parent);
    const value = isWalked || isGiven ? (child(target.parent, "value") ?? child(target.parent, "right")) : undefined;
    return sourcesOf(value, isItem || isWalked, symbols).map((place) => ({ place, isItem: isItem || isWalked }));
  });

/** The fields and items that a variable's value is put into, as by `this.rows = rows` or `this.rows = rows = []`. */
export const storesOf = (variable: Binding): Alias[] =>
  placesOf(variable).flatMap((name) => {
    const value = name.field === "left" && isAnyAssignment(name.parent) ? name.parent : name;
    const place = value?.field === "right" && isAnyAssignment(value.parent) ? child(value.parent, "left") : undefined;
    return place && isSelection(place) ? { place, isItem: false } : [];
  });
