// Rewrites that let a file do without its system headers.
import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Binding } from "../../src/syntax/names.js";
import type { Node } from "../../src/syntax/tree.js";
import { editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { callOf } from "../shared/expressions.js";

const WIDTHS: Readonly<Record<string, string>> = { 8: "char", 16: "short", 32: "int", 64: "long", ptr: "long" };

/** The language's own type for a standard one, as on 64-bit Unix. */
function builtInType(name: string, keepsSign: boolean): string | undefined {
  const [, unsigned, width = ""] = /^(u?)int(8|16|32|64|ptr)_t$/.exec(name.replace(/^size_t$/, "uintptr_t")) ?? [];
  const type = name === "bool" ? "_Bool" : WIDTHS[width];
  return type && unsigned && keepsSign ? `unsigned ${type}`.replace(" int", "") : type;
}

const isCalled = ({ uses }: Binding): boolean => uses.every((use) => callOf(use));

/** `#include <stdint.h>⏎int8_t a;` → `char a;`, and `#include <stdio.h>⏎f() { puts(""); }` → `int puts(); f() { puts(""); }` */
export const dropHeaders: Pass = {
  name: "drop-headers",
  on: "root",
  chance: 0.5,
  offers: (_, draft) => {
    const { bindings } = draft.names;
    const includes = bindings.find(({ kind }) => kind === "header")?.declarations.map(({ whole }) => whole as Node);
    const outside = includes ? bindings.filter(({ declarations }) => declarations.length === 0) : [];
    const [types, functions] = [outside.filter(({ name }) => builtInType(name, false)), outside.filter(isCalled)];
    const first = includes?.[0];
    if (!includes || !first || types.length + functions.length < outside.length) return [];
    const retyped = (keepsSign: boolean): Splice[] =>
      types.flatMap(({ name, uses }) => uses.map((use) => replace(use, builtInType(name, keepsSign) ?? name)));
    const ways: Record<string, readonly Splice[]> = {
      ...(types.length > 0 && { signed: retyped(false), unsigned: retyped(true) }),
      // Neither way is standard.
      ...(functions.length > 0 &&
        !draft.settings.isExecuted && {
          declared: [
            ...retyped(true),
            insert(first.start, `int ${functions.map(({ name }) => `${name}()`).join(", ")};\n`),
          ],
          builtin: [
            ...retyped(true),
            ...functions.flatMap(({ name, uses }) => uses.map((use) => replace(use, `__builtin_${name}`))),
          ],
        }),
    };
    return Object.entries(ways).map(([variant, splices]) => ({
      edit: editOf([...pruning(includes, draft), ...splices]),
      variant,
    }));
  },
};
