import { expect, test } from "vitest";
import { programFlaws } from "../../grammars/c/program-flaws.js";
import { PROGRAM_PASSES } from "../../grammars/c/programs.js";
import { C_SELF_CHECKS } from "../../grammars/c/self-checks.js";
import { findAll } from "../../src/syntax/tree.js";
import { draftOf } from "../support/drafts.js";

test.each([
  ["print-one", 'f() { printf("%lld %s", (long long)(a), b); }', 'f() { printf("%d", a); }'],
  ["return-nothing", "int f(int a) { g(a); return 0;} h() { f(1); }", "void f(int a) { g(a); } h() { f(1); }"],
  ["plain-main", "int main(int a, char **b) {}", "int main() {}"],
  ["plain-declarators", "int(f)(int a) {}", "int f(int a) {}"],
  ["drop-includes", "#include <math.h>\n#include <stdio.h>\nFILE *a;", "#include <stdio.h>\nFILE *a;"],
  ["include-headers", "void abort(void);f() { abort(); }", "#include <stdlib.h>\nf() { abort(); }"],
  ["clear-buffers", "#include <a>\nf() { malloc(2); }", "#include <a>\nf() { calloc(1, 2); }"],
])("%s rewrites %s", async (name, text, rewritten) => {
  const draft = await draftOf("c", text);
  const [pass] = PROGRAM_PASSES.filter((each) => each.name === name);
  const nodes = pass?.on === "root" ? [draft.root] : findAll(draft.root, ({ type }) => !!pass?.on?.includes(type));
  const offers = nodes.flatMap((node) => [...(pass?.offers(node, draft) ?? [])]);
  expect(offers.map((offer) => "edit" in offer && draft.print(offer.edit)[0]?.text.trim())).toContain(rewritten);
});

test.each([
  ['#include <stdio.h>\nint f(int a) { return a; } int main() { printf("%d%%", f(1)); }', []],
  ["int f() {} int main() { f(1); }", ["wrong number of arguments", "missing return value"]],
  ["typedef struct { int a; } T; T f(T t) { if (t.a) return t; f(t); } int main() {}", ["missing return value"]],
  ["#include <a>\nint f(int a) { if (a) return 1; else abort(); } int g() { for (;;); } int main() {}", []],
  ["#include <stdio.h>\nint main() { puts(calloc(1, 1)); }", ["no stdlib.h"]],
  ["typedef void T; T f() {} int main() {}", []],
  ["int a[1] = {}; int main() {}", ["empty initializer_list"]],
  ['int main() { printf("%d"); }', ["no header", "wrong format"]],
  ["int main() { return 1 || 1 / 0; }", ["division by zero"]],
])("the flaws of the program %s", async (text, flaws) => {
  expect(programFlaws(await draftOf("c", text))).toEqual(flaws);
});

test.each([
  ['if (a != 5) { puts("no"); exit(3); }', "exit(3);"],
  ["assert(a == 0x5u);", "abort();"],
  ["return a != EXPECTED;", "exit(1);"],
])("%s is a check that can be printed", async (check, failure) => {
  const draft = await draftOf("c", `int main() { ${check} }`);
  const { edit = [], failures } = C_SELF_CHECKS.printed(draft) ?? {};
  expect(draft.print(edit)[0]?.text).toBe('#include <stdio.h>\nint main() { printf("%lld", (long long)(a)); }');
  expect(failures).toEqual([failure]);
});
