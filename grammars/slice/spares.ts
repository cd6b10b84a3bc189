// The parts that the rules keep to be safe, and that a run may show to be spare.
import type { Draft } from "../../src/syntax/draft.js";
import type { Declaration } from "../../src/syntax/names.js";
import { inRole } from "../../src/syntax/roles.js";
import { child, FILE, findAll, findOutermost, type Node, namedChildren } from "../../src/syntax/tree.js";
import { contains } from "../../src/text/spans.js";
import { isLoop } from "../shared/logic.js";
import { type ArmCut, armCutsIn } from "./arms.js";
import { entryFact } from "./control.js";
import { type Coverage, hitsAt } from "./coverage.js";
import { isArguments, isExports, isGlued, isParameters, type Parts } from "./parts.js";
import { CONSTRUCTOR, isCode, isFunction, isReturn, isSequence, nameOf, subjectOf } from "./roles.js";
import type { Fact } from "./rules.js";
import { isListed } from "./unread.js";

/** What a compiler writes for a CommonJS module, so that it can be loaded in each of several ways. */
const PLUMBING =
  /^(?:Object\.defineProperty\(exports, *["']__esModule|(?:module\.)?exports[\w.]* *= *(?:void 0|exports\.))/;

const isBranch = inRole("branch");

const functionIn = (part: Node): Node | undefined =>
  [part, child(part, "value"), child(part, "definition"), child(part.children[0], "right")].find(isFunction);

export class Spares {
  readonly #draft: Draft;
  /** What declares a name that is used outside it, or exports one that is imported. */
  readonly #declaring = new Set<Node>();

  /** `kept` is what stays so far. */
  constructor(
    private readonly parts: Parts,
    private readonly coverage: Coverage,
    private readonly kept: ReadonlySet<Fact>,
  ) {
    this.#draft = parts.draft;
    const imported = new Set(
      parts.all.filter((part) => kept.has(part) && isListed(part)).map((part) => this.#nameIn(part)),
    );
    for (const part of parts.all)
      if (isExports(part.parent, this.#draft) && imported.has(this.#nameIn(part))) this.#declaring.add(part);
    for (const { declarations, uses } of this.#draft.names.bindings.filter((binding) => kept.has(binding)))
      for (const use of uses.filter((each) => kept.has(parts.at(each))))
        for (let node = this.#lastingOf(declarations); node && !contains(node, use); node = node.parent)
          this.#declaring.add(node);
  }

  #nameIn(part: Node): string {
    return this.#draft.textOf(nameOf(part) ?? part);
  }

  /** The declaration that a name cannot do without. Of several, as each `for (var i …)` is one, any will do. */
  #lastingOf(declarations: readonly Declaration[]): Node | undefined {
    const left = declarations.filter(({ name }) => this.kept.has(this.parts.at(name)));
    return left.length > 1 && left[0]?.name.language !== "python" ? undefined : declarations[0]?.name;
  }

  #isEmptied(node: Node): boolean {
    return !findAll(node, (inner) => inner !== node && this.parts.has(inner)).some((part) => this.kept.has(part));
  }

  #isEntered(declared: Node): boolean {
    return isFunction(declared) && !this.coverage.omissionAt(declared) && !this.coverage.omissionOf(declared);
  }

  /** A function that was never entered, and of which only the head is left. */
  isShell(part: Node): boolean {
    const code = functionIn(part);
    return code !== undefined && this.coverage.omissionOf(code) !== undefined && this.#isEmptied(code);
  }

  /** A function that code which stays, and never ran, would call. Any constructor may be that of a base class. */
  isAwaited(part: Node): boolean {
    const name = this.#nameIn(functionIn(part) ?? part);
    return CONSTRUCTOR.test(name) || this.kept.has(entryFact(name));
  }

  /** A loop or a condition in which nothing is left. */
  isHollow(part: Node): boolean {
    const bodies = findOutermost(part, isSequence);
    const isControl = isLoop(part) || (isBranch(part) && !isGlued(part));
    const isBraced = bodies.length > 0 && !findAll(part, isGlued).some((inner) => this.kept.has(inner));
    return isControl && isBraced && bodies.every((body) => this.#isEmptied(body));
  }

  /** Only a run that uses a module shows which way it is loaded. */
  isPlumbing(part: Node): boolean {
    const file = part.parent?.parent;
    if (file?.type !== FILE || !PLUMBING.test(this.#draft.textOf(part))) return false;
    const functions = findAll(file, isFunction);
    return functions.length === 0 || functions.some((each) => this.#isEntered(each));
  }

  /** Whether a part can go and leave the rest whole. A function that has lost its value could be right only by chance. */
  isLoose(part: Node): boolean {
    const givesValue = isReturn(part) && subjectOf(part) !== undefined;
    const hasPlace = isArguments(part.parent) || isParameters(part.parent);
    return (
      isCode(part) &&
      !hasPlace &&
      !this.#declaring.has(part) &&
      !givesValue &&
      !isGlued(part) &&
      !this.parts.isInLibrary(part)
    );
  }

  /** Cuts the arms that were never taken, and in which nothing is left. A `try` is always entered. */
  idleArms(): ArmCut[] {
    const isKept = (node: Node): boolean => this.kept.has(node);
    const isIdle = (body: Node): boolean =>
      this.#isEmptied(body) &&
      (body.parent?.type === "try_statement" || hitsAt(this.#draft.trace, namedChildren(body)[0] ?? body) === 0);
    return this.parts.all.filter(isKept).flatMap((part) => armCutsIn(part, { isKept, isIdle }, this.#draft));
  }
}
