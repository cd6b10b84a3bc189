// The places that a variable is at some time another name for, or for a part of. To change its value changes theirs.
import { type Binding, placesOf } from "../../src/syntax/names.js";
import { child, closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { argumentsOf, isCall, isSelection } from "../shared/expressions.js";
import { isConditional, isShortCircuit } from "../shared/logic.js";
import { ACCESSOR, bare, isAnyAssignment, isList, isPattern, receiverOf } from "./roles.js";
import type { Symbols } from "./symbols.js";

export interface Alias {
  readonly place: Node;
  /** The variable holds an item of what is there, which a copy or a view of that holds too. */
  readonly isItem: boolean;
}

const isNaming = ofType("variable_declarator", "named_expression");
const isIteration = ofType("for_in_statement", "for_statement", "for_in_clause");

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
  if (isCall(inner)) return ACCESSOR.test(symbols.calleeNameOf(inner)) ? among([receiverOf(inner)]) : [];
  return isSelection(inner) || !symbols.isForeign(symbols.variableOf(inner)) ? [inner] : [];
}

const targetOf = (name: Node): Node => closest(name, ({ parent }) => !isPattern(parent)) as Node;
const isWalker = ({ field, parent }: Node): boolean => field === "left" && isIteration(parent);

/** Whether a loop gives a variable its values. */
export const isWalking = (variable: Binding): boolean => placesOf(variable).map(targetOf).some(isWalker);

/** Where a variable has its values from. `isItem` says that an item of its value is changed. */
export const originsOf = (variable: Binding, isItem: boolean, symbols: Symbols): Alias[] =>
  placesOf(variable).flatMap((name) => {
    const target = targetOf(name);
    const isWalked = isWalker(target);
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
