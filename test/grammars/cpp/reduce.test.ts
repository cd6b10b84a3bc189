import { execa } from "execa";
import { expect, test } from "vitest";
import { CHECKER, namesIn } from "../../../grammars/cpp/diagnostics.js";
import { sliceInstances } from "../../../grammars/cpp/instances.js";
import { sliceBodies, sliceMembers } from "../../../grammars/cpp/slice.js";
import { ERROR, findAll, findOutermost, MISSING, ofType } from "../../../src/syntax/tree.js";
import { has, scratch } from "../../support/cli.js";
import { draftOf } from "../../support/drafts.js";

const PROGRAM = `#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <tuple>
int main() {
  std::map<std::string, std::unique_ptr<int>> boxes;
  boxes["one"] = std::make_unique<int>(1);
  int sum = 0;
  for (auto &[name, box] : boxes) sum += name < "z" ? *box : 0;
  return sum;
}
`;

const compile = (compiler, flags, input) =>
  execa(compiler, ["-std=c++17", "-w", "-x", "c++", ...flags, "-"], { input, reject: false });

test.each(["g++", "clang++-14"].filter(has))(
  "a slice of the standard library still compiles with %s",
  async (compiler) => {
    const whole = await draftOf("cpp", (await compile(compiler, ["-E"], PROGRAM)).stdout);
    let draft = whole;
    for (const pass of [sliceMembers, sliceBodies, sliceMembers]) {
      const [offer] = pass.offers(draft.root, draft);
      draft = draft.next(draft.print(offer.edit ?? offer.combine(offer.parts)));
    }
    const withoutMarkers = (text) => text.replace(/^#.*\n/gm, "");
    expect(withoutMarkers(draft.text).length).toBeLessThan(withoutMarkers(whole.text).length / 3);
    expect((await compile(compiler, ["-fsyntax-only"], draft.text)).stderr).toBe("");
  },
);

test.each(["g++", "clang++-14"].filter(has))("%s tells which templates it has no use for", async (compiler) => {
  const whole = await draftOf("cpp", (await compile(compiler, ["-E"], PROGRAM)).stdout);
  const [{ edit }] = sliceMembers.offers(whole.root, whole);
  const draft = whole.next(whole.print(edit));
  const [{ text: input }] = draft.print(sliceInstances.inquiry(draft));
  const flags = [...CHECKER.argvFor(compiler).slice(1), "-std=c++17", "-"];
  // For clang, the probes hold an error on purpose.
  const { stderr } = await execa(compiler, flags, { input, env: { LC_ALL: "C" }, reject: false });
  const [{ parts, combine }] = sliceInstances.offers(draft.root, draft, CHECKER.gistOf(stderr));
  const [{ text }] = draft.print(combine(parts));
  expect(text.length).toBeLessThan(0.75 * draft.text.length);
  expect((await compile(compiler, ["-fsyntax-only"], text)).stderr).toBe("");
});

test.skipIf(!has("g++"))("the instantiation that fails is carved out of the library that leads to it", async () => {
  const layers = Array.from(
    { length: 200 },
    (_, n) => `template <class T> void f${n + 1}(T a) { f${n}(a); f${n}(a); }\n`,
  );
  const { run, read } = scratch({
    "in.ii": `template <class T> void f0(T a) { a.b(); }\n${layers.join("\n".repeat(9))}int main() { f200(0); }`,
    t: "#!/bin/sh\ng++ -fsyntax-only in.ii 2>&1 | grep -q 'request for member'\n",
  });
  const { passes } = JSON.parse(
    (await run(["--json", "-j", "1", "--max-runs", "12", "--skip-pass", "slice-bodies", "./t", "in.ii"])).stdout,
  );
  expect(passes["carve-instantiations"]).toMatchObject({ runs: 1, kept: 1 });
  expect(read("in.reduced.ii").length).toBeLessThan(100);
});

test("what the parser misreads costs only the inside of its declaration", async () => {
  const draft = await draftOf(
    "cpp",
    "namespace n __attribute__((a)) { struct s { int a; void f() { @ ) } int b; }; int c; }",
  );
  const faults = findAll(draft.root, ofType(ERROR, MISSING));
  const [broken] = findOutermost(draft.root, ofType("function_definition"));
  expect(faults.length).toBeGreaterThan(0);
  expect(faults.filter(({ start, end }) => start < broken.start || end > broken.end)).toEqual([]);
  expect(findAll(draft.root, ofType("field_identifier", "identifier")).map((node) => draft.textOf(node))).toEqual([
    ..."afbc",
  ]);
});

test.each([
  ["auto f { g(); }", 1],
  ["auto f() { g(); }", 0],
  ["int a{}, b{1}; int c{};", 0],
])("a body needs parameters before it: %s", async (text, faults) => {
  expect((await draftOf("cpp", text)).faults).toBe(faults);
});

test("names are told apart by namespace, class, template and block", async () => {
  const text = `namespace a { int v; } namespace b { int v; int f() { return v; } } struct c { static int v; };
    template <class v> v g(); int h(int v) { return v + a::v + c::v; }`;
  const { names } = await draftOf("cpp", text);
  const starts = Array.from(text.matchAll(/\bv\b/g), ({ index }) => index);
  const places = names.bindings
    .filter(({ name }) => name === "v")
    .map(({ declarations, uses }) =>
      [...declarations.map(({ name }) => name), ...uses].map(({ start }) => starts.indexOf(start)),
    );
  expect(places.sort()).toEqual([
    [0, 8],
    [1, 2],
    [3, 9],
    [4, 5],
    [6, 7],
  ]);
});

test.skipIf(!has("g++"))("a header and a source end as one line of C++", async () => {
  const { run, read, list } = scratch({
    "lib/box.h": `namespace lib {\r\ntemplate <typename T> class Box {\r\npublic:\r\n  T get() const { T spare; return T(1); }\r\n  void put(T);\r\n};\r\n}\r\n`,
    "lib/main.cpp":
      '#include "box.h"\nusing Number = int;\nint main() { lib::Box<Number> box; box.put(2); return box.get(); }\n',
    t: "#!/bin/sh\ng++ -fsyntax-only -Wall lib/*.cpp 2>out && grep -q 'unused variable' out\n",
  });
  expect((await run(["./t", "lib"])).status).toBe(0);
  expect(list("reduced")).toEqual(["main.cpp"]);
  expect(read("reduced/main.cpp").replace(/\s/g, "").length).toBeLessThan(30);
});

test("an error is about the function or the type that it quotes", () => {
  const errors = `error: 'F std::each(I, F) [with I = a<b>; F = main()::<lambda()>]', declared using local type
error: no member named 'size' in 'std::list<int, std::allocator<int> >'
error: no match for 'operator<' (operand types are 'int' and 'const box*')`;
  expect([...namesIn(errors)]).toEqual(["each", "size", "list", "operator<", "int", "box"]);
});

test.skipIf(!has("g++"))("a slice that fails is repaired from the compiler's errors", async () => {
  const library = Array.from(
    { length: 300 },
    (_, n) => `constexpr int f${n}(int a) { return a * a + a / 3 + ${n} * (a - 1); }\n`,
  );
  const calls = library.map((_, n) => `f${n}(a)`).join(" + ");
  const { run } = scratch({
    "in.ii": `${library.join("")}int main(int a, char **) { int b[f123(1)]; constexpr int c = f123(2); return ${calls}; }`,
    t: "#!/bin/sh\ngrep -q 'constexpr int c = f123' in.ii && grep -q 'f299(a); }' in.ii && g++ -fsyntax-only -w in.ii 2>/dev/null\n",
  });
  const { passes } = JSON.parse((await run(["--json", "-j", "1", "--max-runs", "4", "./t", "in.ii"])).stdout);
  expect(passes["slice-bodies"]).toMatchObject({ runs: 2, kept: 1 });
});
