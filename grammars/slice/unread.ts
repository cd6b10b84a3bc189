// Names that nothing reads. The bug may be that another was read in their place, and the fix will then name them.
import { child, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { hostOf, isClass, isFunction } from "./roles.js";
import type { Rules } from "./rules.js";

export const isListed = ofType("import_specifier", "shorthand_property_identifier_pattern");
const isDeclarator = ofType("variable_declarator", "assignment");

/** Whether some code holds or names a function or a class of the program's own, which could bring many lines. */
const bringsCode = (code: Node, { accesses, draft }: Rules): boolean =>
  findAll(
    code,
    (node) =>
      isFunction(node) ||
      isClass(node) ||
      (node.type.includes("identifier") && accesses.functions.has(draft.textOf(node))),
  ).length > 0;

/** A variable stays with its function, unless that is a test, and a name in a list of imports stays with the list. */
export function addUnread(rules: Rules): void {
  for (const { declarations, uses } of rules.draft.names.bindings) {
    const name = uses.length === 0 && declarations.length === 1 ? declarations[0]?.name : undefined;
    const declarator = isListed(name) ? name : name?.parent;
    if (!name || !declarator || rules.parts.isInLibrary(name)) continue;
    const isLocal =
      isDeclarator(declarator) &&
      (child(declarator, "value") ?? child(declarator, "right")) !== undefined &&
      !rules.isEntry(hostOf(name));
    if ((isListed(declarator) || isLocal) && !bringsCode(declarator, rules))
      rules.keep([rules.stays(rules.stays(name)?.parent)], name);
  }
}
