// Rewrites that make a C program print a value directly, and not by way of a checksum or the rest of its run.
import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Binding, placesOf } from "../../src/syntax/names.js";
import { child, closest, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { outermost } from "../../src/text/spans.js";
import { argumentsOf, isCall } from "../shared/expressions.js";
import { itemsReachedFrom } from "../shared/graph.js";
import { perDraft } from "../shared/per-draft.js";
import { isInert, orphansOf } from "../traced/needs.js";
import { liveIn, tracedPass } from "../traced/observed.js";
import { isAtFileLevel } from "./declarators.js";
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

export const isDefinition = ofType("function_definition");
const sortsOf = perDraft((draft) => sortsIn(draft.root, draft));

/** The function of the input that a call calls. */
export const definitionOf = (call: Node, draft: Draft): Node | undefined =>
  draft.names.of(child(call, "function"))?.declarations.find(({ whole }) => isDefinition(whole))?.whole;

const liveCalls = (draft: Draft): Node[] =>
  liveIn(draft).flatMap(({ node }) => (node.language === "c" && isCall(node) ? [node] : []));

/** A header that declares one of these declares them all. */
const isFromStdio = ({ name, declarations }: Binding): boolean =>
  declarations.length === 0 && /^(?:f?printf|f?puts|putchar)$/.test(name);

/** Declares a printer before a function, unless the file knows it already. */
export const declaring = ({ name, prototype }: Printer, host: Node, draft: Draft): Splice[] =>
  draft.names.bindings.some((binding) => binding.name === name || isFromStdio(binding))
    ? []
    : [insert(host.start, host.language === "c" ? `${prototype}\n` : "#include <stdio.h>\n")];

/** Whether no call of a library's function can be reached from `main`, so that the program prints nothing. */
export function isSilent(draft: Draft): boolean {
  const main = draft.names.bindings.filter(({ name }) => name === "main").flatMap(placesOf);
  const callsLibrary = (node: Node): boolean =>
    node.type === "gnu_asm_expression" || (isCall(node) && !definitionOf(node, draft));
  return ![...itemsReachedFrom(main, isAtFileLevel, draft)].some((item) => findAll(item, callsLibrary).length > 0);
}

/** With more outputs than this, the one that matters is found sooner by halving them. */
const FEW_OUTPUTS = 6;

/** `crc(a, "a"); finish();` → `printf("%lld", a);`: one argument of a library's function is all that is printed. */
export const printArguments: Pass = tracedPass({ name: "print-arguments", chance: 0.4 }, (draft) => {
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
});
