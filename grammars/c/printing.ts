// Rewrites that make a C program print a value directly, and not by way of a checksum or the rest of its run.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Binding, type Declaration, placesOf } from "../../src/syntax/names.js";
import { child, closest, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { holds, outermost } from "../../src/text/spans.js";
import { argumentsOf, isCall } from "../shared/expressions.js";
import { itemsReachedFrom, leavesOf } from "../shared/graph.js";
import { perDraft } from "../shared/per-draft.js";
import { type Choose, closing } from "../traced/closing.js";
import { isInert, orphansOf } from "../traced/needs.js";
import { liveIn, liveWithin, tracedPass } from "../traced/observed.js";
import { isAtFileLevel, isDeclaration } from "./declarators.js";
import { isInteger, sortsIn } from "./sorts.js";

/** A function of the C library that prints an integer. */
interface Printer {
  readonly name: string;
  readonly prototype: string;
  readonly call: (value: string) => string;
}

/** It shows all bits of any integer. */
export const PRINTF: Printer = {
  name: "printf",
  prototype: "int printf(const char *, ...);",
  call: (value) => `printf("%lld", (long long)(${value}));`,
};
/** It shows only the low byte, but is the shortest. */
const PUTCHAR: Printer = { name: "putchar", prototype: "int putchar(int);", call: (value) => `putchar(${value});` };

const isDefinition = ofType("function_definition");
const sortsOf = perDraft((draft) => sortsIn(draft.root, draft));

/** The function of the input that a call calls. */
const definitionOf = (call: Node, draft: Draft): Node | undefined =>
  draft.names.of(child(call, "function"))?.declarations.find(({ whole }) => isDefinition(whole))?.whole;

const liveCalls = (draft: Draft): Node[] =>
  liveIn(draft).flatMap(({ node }) => (node.language === "c" && isCall(node) ? [node] : []));

/** A header that declares one of these declares them all. */
const isFromStdio = ({ name, declarations }: Binding): boolean =>
  declarations.length === 0 && /^(?:f?printf|f?puts|putchar)$/.test(name);

/** Declares a printer before a function, unless the file knows it already. */
const declaring = ({ name, prototype }: Printer, host: Node, draft: Draft): Splice[] =>
  draft.names.bindings.some((binding) => binding.name === name || isFromStdio(binding))
    ? []
    : [insert(host.start, `${prototype}\n`)];

const isRead = ofType("identifier", "field_expression", "subscript_expression", "pointer_expression");

const isLocal = ({ name, whole }: Declaration): boolean =>
  !isDefinition(whole) && closest(name, isDefinition) !== undefined;

const FIRST: Choose = (node, literals) => (isRead(node) ? literals[0] : undefined);

const amongArguments =
  (best: (literals: string[]) => string | undefined): Choose =>
  (node, literals) =>
    isRead(node) || node.parent?.type === "argument_list" ? best(literals.flatMap((each) => each ?? [])) : undefined;

const byValue = (literals: string[]): string[] =>
  literals.toSorted((a, b) => Number.parseFloat(a) - Number.parseFloat(b));

/** A function that is called often is miscompiled for only some values. Those are seldom the first, and often extreme. */
const LATER: Readonly<Record<string, Choose>> = {
  greatest: amongArguments((literals) => byValue(literals).at(-1)),
  last: amongArguments((literals) => literals.at(-1)),
};

/** Whether no call of a library's function can be reached from `main`, so that the program prints nothing. */
export function isSilent(draft: Draft): boolean {
  const main = draft.names.bindings.filter(({ name }) => name === "main").flatMap(placesOf);
  const callsLibrary = (node: Node): boolean =>
    node.type === "gnu_asm_expression" || (isCall(node) && !definitionOf(node, draft));
  return ![...itemsReachedFrom(main, isAtFileLevel, draft)].some((item) => findAll(item, callsLibrary).length > 0);
}

/** How many calls are tried as the whole program, of those that leave least. */
const MOST_CARVED = 8;
/** How many of those are tried with later values too. */
const MOST_VARIED = 4;

function carving(call: Node, main: Node, draft: Draft, way = ""): Proposal[] {
  const [splices, body] = [closing(call, LATER[way] ?? FIRST, isLocal, draft), child(main, "body")];
  if (!splices || !body) return [];
  const program = replace(body, `{ ${PRINTF.call(draft.printed(splices, call))} return 0; }`);
  // A standard program may not call a function that it has not declared.
  const printer = draft.names.bindings.filter(({ name }) => draft.settings.isExecuted && name === PRINTF.name);
  const reached = itemsReachedFrom(
    [...leavesOf(call).filter((leaf) => !holds(splices, leaf)), ...printer.flatMap(placesOf)],
    isAtFileLevel,
    draft,
  );
  const gone = (main.parent as Node).children.filter(
    (item) => isDeclaration(item) && item !== main && !reached.has(item),
  );
  const edit = editOf([...declaring(PRINTF, main, draft), program, ...pruning(gone, draft)]);
  return [{ edit, variant: draft.textOf(child(call, "function")) + way }];
}

/** `f(int a) { b = g(a, 1); } main() { f(7); … }` → `main() { printf("%lld", g(7, 1)); }`: a call becomes the program. */
export const carveMain: Pass = tracedPass({ name: "carve-main", chance: 0.25, effect: "rewritten" }, (draft) => {
  const main = draft.names.bindings
    .find(({ name }) => name === "main")
    ?.declarations.find(({ whole }) => isDefinition(whole))?.whole;
  const calls = liveCalls(draft).filter((call) => definitionOf(call, draft) && isInteger(sortsOf(draft).get(call)));
  const sizeOf = (call: Node): number => liveWithin(definitionOf(call, draft) as Node, draft).length;
  const lightest = calls.toSorted((a, b) => sizeOf(a) - sizeOf(b));
  // One call of each function will do.
  const distinct = [
    ...new Map(
      lightest.filter((call) => closing(call, FIRST, isLocal, draft)).map((call) => [definitionOf(call, draft), call]),
    ).values(),
  ];
  const waysAt = (rank: number): string[] => [
    "",
    ...(draft.settings.isExecuted && rank < MOST_VARIED ? Object.keys(LATER) : []),
  ];
  if (!main) return [];
  return distinct
    .slice(0, MOST_CARVED)
    .flatMap((call, rank) => waysAt(rank).flatMap((way) => carving(call, main, draft, way)));
});

/** With more outputs than this, the one that matters is found sooner by halving them. */
const FEW_OUTPUTS = 6;

/** `crc(a, "a"); finish();` → `printf("%lld", a);`: one argument of a library's function is all that is printed. */
export const printArguments: Pass = tracedPass(
  { name: "print-arguments", chance: 0.4, effect: "rewritten" },
  (draft) => {
    const outputs = outermost(
      liveCalls(draft).filter((call) => call.parent?.type === "expression_statement" && !definitionOf(call, draft)),
    );
    if (outputs.length > FEW_OUTPUTS) return [];
    return outputs.flatMap((call) => {
      const others = outputs.filter((other) => other !== call).map(({ parent }) => parent as Node);
      const values = argumentsOf(call).filter(
        (value) => isInteger(sortsOf(draft).get(value)) && !value.type.endsWith("_literal"),
      );
      const callee = child(call, "function") as Node;
      const gone = outermost([...others, ...orphansOf([callee, ...others], draft, isInert)]);
      const host = closest(call, isDefinition) as Node;
      return values.flatMap((value, index) =>
        (draft.settings.isExecuted ? [PRINTF] : [PRINTF, PUTCHAR])
          .filter(({ name }) => name !== draft.textOf(callee))
          .map((printer) => ({
            variant: `${printer.name} ${index}`,
            edit: editOf([
              ...declaring(printer, host, draft),
              replace(call.parent as Node, printer.call(draft.textOf(value))),
              ...pruning(gone, draft),
            ]),
          })),
      );
    });
  },
);
