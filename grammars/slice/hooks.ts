// What keeps a hook: a function that no text names, and that a library, the language or a worked-out name calls.
import { closest, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { contains } from "../../src/text/spans.js";
import { isCall, isSelection } from "../shared/expressions.js";
import { propertyFact, unquoted, wordFact, wordsIn } from "./mentions.js";
import { isClass, isString, returnsValue, subjectOf } from "./roles.js";
import type { Fact, Rules } from "./rules.js";

/** The bases that call no method of their own accord. */
const PLAIN_BASE = /^(?:object|ABC|Generic|Protocol|\w*(?:Error|Exception|Enum))$/;

/** The start of a name whose end is worked out, as in `"on_" + verb`, `"on_%s" % verb` and `f"on_{verb}"`. */
function prefixIn(text: Node, { draft }: Rules): string | undefined {
  const [, prefix, rest] = /^([A-Za-z_]\w+)($|%s|\$?\{)/.exec(unquoted(draft.textOf(text))) ?? [];
  const isContinued = rest !== "" || (text.field === "left" && draft.textOf(text.parent?.children[1]) === "+");
  return isContinued ? prefix : undefined;
}

/** Whether a class extends one that is not the program's own, and that may call any of its methods. */
const extendsLibrary = (owner: Node, { accesses, draft }: Rules): boolean =>
  owner.children
    .filter(({ field, type }) => field === "superclasses" || type === "class_heritage")
    .flatMap((bases) => findAll(bases, ofType("identifier")))
    .some((base) => !accesses.isOwn(base) && !PLAIN_BASE.test(draft.textOf(base)));

/** The premises under which a decorator of the program's own has put a function where code that stays may find it. */
function registrationsBy(decorator: Node, isEntered: boolean, { accesses, draft }: Rules): Fact[][] {
  const root = findOutermost(decorator, ofType("identifier"))[0];
  if (!root || !accesses.isOwn(root)) return [];
  const used = subjectOf(decorator);
  if (isSelection(isCall(used) ? subjectOf(used) : used)) {
    // `@app.route("/orders")` is for those who know its title.
    const [word] = isEntered ? [] : wordsIn(unquoted(draft.textOf(findAll(decorator, isString)[0])));
    return [[accesses.variableOf(root) as Fact, ...(word ? [wordFact(word)] : [])]];
  }
  const bodies = accesses.functions.get(draft.textOf(root)) ?? [];
  return accesses.writes
    .filter((write) => bodies.some((body) => contains(body, write.node)) && accesses.escapes(write))
    .map(({ target }) => [typeof target === "string" ? propertyFact(target) : target]);
}

/** A hook stays for its value, or for a write that is read. One that never ran needs a sign that anything would call it. */
export function addHooks(rules: Rules): void {
  const { accesses, coverage, parts } = rules;
  const prefixes = rules.nodes.filter(isString).flatMap((text) => {
    const prefix = prefixIn(text, rules);
    return prefix ? { prefix, part: parts.at(text) } : [];
  });
  for (const hook of accesses.hooks) {
    const [name, omission, owner] = [accesses.calledNameOf(hook), coverage.omissionOf(hook), closest(hook, isClass)];
    const isEntered = coverage.hasEntered(hook);
    const holder = rules.stays(rules.stays(hook)?.parent);
    const signs = [
      ...(owner && (isEntered || extendsLibrary(owner, rules)) ? [[]] : []),
      ...prefixes.flatMap(({ prefix, part }) => (name.startsWith(prefix) ? [[part]] : [])),
      ...namedChildren(hook.parent)
        .filter(ofType("decorator"))
        .flatMap((decorator) => registrationsBy(decorator, isEntered, rules)),
    ];
    for (const sign of signs) rules.add([...sign, holder, rules.admitted(omission)], rules.isCalled(hook));
    if (returnsValue(hook)) rules.add([rules.isCalled(hook)], rules.stays(hook));
  }
}
