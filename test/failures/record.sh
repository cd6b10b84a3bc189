#!/bin/bash
# Records the fixtures by running each tool. usage: record.sh [FIXTURE...]
# Needs gcc, g++, pcc, clang-14 with its runtime and symbolizer, node, java, go 1.19, python3, cython3, mypy, ruby and lua5.4.
# OLD_RUSTC is a rustc before 1.73, NEW_RUSTC a later one, and NODE_TOOLS a node_modules with terser 5.7.0, prettier 2.3.0,
# jest, vitest, mocha, esbuild, rollup, vite, webpack, webpack-cli, postcss-calc 7.0.5, and under other names postcss 7
# (postcss-old) and esbuild 0.19.9 (esbuild-old). The test runners need pytest and cargo too.
#
# A fixture is runs, each under a line "=== BUG INPUT ENDING". Runs with the same BUG show one bug on different inputs.
fixtures=$(realpath "$(dirname "$0")")/fixtures
export LC_ALL=C RUST_BACKTRACE=0
ulimit -c 0

# run BUG INPUT TEXT COMMAND...: writes TEXT to INPUT, and records COMMAND on it.
run() {
  local bug=$1 input=$2
  printf '%b\n' "$3" >"$input"
  shift 3
  { "$@" "$input" >output 2>&1; } 2>shell-notes
  echo "=== $bug ${input#./} $?"
  head -n "${lines:-32}" output | sed -e "s|$PWD|/work|g" -e "s|$NODE_TOOLS|/work/node_modules|g" \
    -e "s|$(python3 -c 'import sys; print(sys.prefix)')/lib/python|/usr/lib/python|g"
}

# two_bugs COMMAND...: the tool has one bug for an input that starts with "a", and another for "b".
two_bugs() {
  run 1 in.txt alpha "$@"
  run 1 other.txt 'a longer\none' "$@"
  run 2 in.txt beta "$@"
}

# native FIRST SECOND [DEFINITIONS]: tool.cc, which evaluates one of the two expressions.
native() {
  cat >tool.cc <<END
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
$3
extern "C" int LLVMFuzzerTestOneInput(const char *s, size_t n) {
  if (*s == 'a') return $1;
  if (*s == 'b') return $2;
  return 0;
}
#ifndef FUZZER
int main(int, char **v) { char s[99]; return LLVMFuzzerTestOneInput(s, fread(s, 1, 99, fopen(v[1], "r"))); }
#endif
END
}
built() { "$@" -w tool.cc -o tool && two_bugs ./tool; }

TEMPLATES='template <class T> T last(T *p, int n) { return p[n]; }
template <class T> T peek(T *p, int n) { return p[n]; }'
record_asan() { native 'last(new int[n], n)' 'peek(new int[n], n)' "$TEMPLATES"; lines=12 built g++ -g -fsanitize=address; }
record_asan_one_function() { native '(new int[n])[n]' '(new int[n])[n]'; lines=12 built clang++-14 -fsanitize=address; }
record_asan_stripped() { native 'last(new int[n], n)' 'peek(new int[n], n)' "$TEMPLATES"; lines=12 built g++ -s -fsanitize=address; }
record_asan_recursion() {
  native 'ping(s)' 'pong(s)' 'int ping(const char *); int relay(const char *s) { return ping(s) + 1; }
int ping(const char *s) { return relay(s) + 1; } int pong(const char *s) { return pong(s) + 1; }'
  lines=44 built g++ -g -fsanitize=address
}
record_ubsan() { native '2147483647 + int(n)' '2147483647 + int(n)'; built g++ -fsanitize=undefined; }
record_ubsan_stack() {
  native 'first(n)' 'second(n)' 'int add(int x) { return x + 2147483647; }
int first(int x) { return add(x); } int second(int x) { return add(x); }'
  UBSAN_OPTIONS=print_stacktrace=1 built clang++-14 -g -fsanitize=undefined
}
record_libfuzzer() { native '(abort(), 0)' '(abort(), 0)'; lines=20 built clang++-14 -g -DFUZZER -fsanitize=fuzzer; }
record_cpp_exception() {
  native 'std::vector<int>().at(n)' 'std::vector<int>().at(n)'
  lines=26 built clang++-14 -g -DFUZZER -fsanitize=fuzzer
}
record_assertion() { native '(assert(n < 2), 0)' '(assert(n < 2), 0)'; built g++; }

LAMBDA='struct Row { int id; } row;\nint first() { []<class T>(T) requires requires { T::id; } {}(row); }'
PACK='int f() { [](auto) { [](auto... a) { ([a] {}, ...); }(); }(0); }'
record_clang() {
  local lines=22 clang=(clang-14 -std=c++20 -w -fsyntax-only)
  run 1 in.cpp "$LAMBDA" "${clang[@]}"
  run 1 other.cpp "\n\n${LAMBDA//row/cell}" "${clang[@]}"
  run 2 in.cpp "$PACK" "${clang[@]}"
}
record_clang_no_symbolizer() { LLVM_DISABLE_SYMBOLIZATION=1 record_clang; }

VLA='void g(); void f(int n) { struct S { int a[n]; }; struct S h() { struct S s; return s; } g(({ h(); })); }'
record_gcc() {
  run 1 in.c "$VLA" gcc -w -c
  run 1 other.c "\n\n${VLA/f(/go(}" gcc -w -c
  run 2 in.c 'void f() {}' gcc -fdisable-rtl-expand -c
  run 3 in.c "int e = x;\n$VLA" gcc -w -c
  run 3 other.c "\nint e = y;\n\n$VLA" gcc -w -c
}
record_gcc_stripped() {
  run 1 in.c 'void f() {}' gcc -fdisable-tree-cfg -c
  run 1 other.c '\nint go(int a) { return a; }' gcc -fdisable-tree-cfg -c
  run 2 in.c 'void f() {}' gcc -fdisable-rtl-ira -c
}
record_pcc() {
  run 1 in.c 'int f() { return sizeof(({ for (;;); 1; })); }' pcc -S
  run 1 other.c 'int g(int a) { if (a) a++;\nreturn sizeof(({ for (;;); 1; })); }' pcc -S
  run 2 in.c 'void f() { __builtin_va_arg(1); }' pcc -S
  run 2 other.c '\n\nvoid g() { __builtin_va_arg(2); }' pcc -S
}

rust_tool() {
  cat >tool.rs <<'END'
fn cut(text: &str) -> usize {
    if text.starts_with('a') { return text.parse().unwrap(); }
    text.parse().unwrap()
}
fn main() { cut(&std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap()); }
END
  "$1" tool.rs && two_bugs ./tool
}
record_rust_old() { rust_tool "$OLD_RUSTC"; }
record_rust() { rust_tool "$NEW_RUSTC"; }
record_rust_full_backtrace() { RUST_BACKTRACE=full lines=44 rust_tool "$NEW_RUSTC"; }
CAPTURE='pub enum E { A(u8), B(u8, u8) }\npub fn f(e: E) { || { let (E::A(x) | E::B(x, _)) = e; x }; }'
record_rustc() {
  local rustc=("$OLD_RUSTC" --edition 2021 --crate-type lib --cap-lints allow)
  run 1 in.rs "$CAPTURE" "${rustc[@]}"
  run 1 other.rs "struct Before;\n${CAPTURE//E/Token}" "${rustc[@]}"
  RUSTC_BOOTSTRAP=1 run 2 in.rs 'fn f() { x }' "${rustc[@]}" -Ztreat-err-as-bug
  lines=20 run 3 in.rs 'fn main() { break rust; }' "$NEW_RUSTC"
}

record_v8() {
  local node=(node --allow-natives-syntax)
  run 1 in.js '%OptimizeFunctionOnNextCall(1)' "${node[@]}"
  run 1 other.js '\nfunction go() { %OptimizeFunctionOnNextCall(2); }\ngo();' "${node[@]}"
  run 2 in.js '%DeoptimizeFunction(1)' "${node[@]}"
}

UNSAFE='class Main { public static void main(String[] w) throws Exception {
var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe"); field.setAccessible(true); ((sun.misc.Unsafe) field.get(null))'
record_jvm() {
  lines=10
  run 1 in.java "$UNSAFE.putLong(8, 1); } }" java
  run 1 other.java "\n${UNSAFE/Main/Other}.putLong(16, 2); } }" java
  run 2 in.java "$UNSAFE.putInt(8, 1); } }" java
}
record_java() {
  cat >Tool.java <<'END'
class Tool {
  static int read(String text) {
    if (text.startsWith("a")) return Integer.parseInt(text);
    return Integer.parseInt(text);
  }
  public static void main(String[] words) throws Exception {
    var text = java.nio.file.Files.readString(java.nio.file.Path.of(words[0]));
    try { read(text); } catch (RuntimeException cause) { throw new IllegalStateException("cannot read", cause); }
  }
}
END
  javac Tool.java && two_bugs java Tool
}

record_go() {
  cat >tool.go <<'END'
package main
import "os"
func at(text []byte) byte {
	if text[0] == 'a' { return text[len(text)] }
	return text[len(text)]
}
func main() { defer func() { panic(recover()) }(); text, _ := os.ReadFile(os.Args[1]); println(at(text)) }
END
  go build tool.go && two_bugs ./tool
}
RANGE='package main\ntype h[V any] struct{ v []V }\nfunc (x *h[V]) d() { var l any; for _, l = range x.v { println(l) } }\nfunc main() { (&h[int]{}).d() }'
record_go_compiler() {
  run 1 in.go "$RANGE" go tool compile -p main
  run 1 other.go "\n${RANGE/\[int/[string}" go tool compile -p main
  GOSSAFUNC=main GOSSADIR=in.go run 2 in.go 'package main\nfunc main() {}' go tool compile -p main
  run 3 in.go 'package main\nvar a = b\nvar c int = "d"' go tool compile -p main
}

record_python() {
  cat >tool.py <<'END'
import json, sys
def read(text):
    if text[0] == "a": return json.loads(text)
    return json.loads(text)
read(open(sys.argv[1]).read())
END
  two_bugs python3 tool.py
}
record_ruby() {
  cat >tool.rb <<'END'
def read(text)
  return nil.size if text[0] == "a"
  nil.size
end
read(File.read(ARGV[0]))
END
  two_bugs ruby tool.rb
}
record_lua() {
  cat >tool.lua <<'END'
function read(text)
  if text:sub(1, 1) == "a" then return text .. {} end
  return text .. {}
end
read(io.open(arg[1]):read())
END
  two_bugs lua5.4 tool.lua
}
record_python_fault() {
  cat >tool.py <<'END'
import ctypes, sys
if open(sys.argv[1]).read()[0] == "a": ctypes.string_at(0)
ctypes.string_at(0)
END
  two_bugs python3 -X faulthandler tool.py
}
record_mypy() {
  cat >plugin.py <<'END'
from mypy.plugin import Plugin
class Faulty(Plugin):
    def get_function_hook(self, name):
        if name.endswith("len"): return {}[name]
        if name.endswith("abs"): return {}[name]
def plugin(version): return Faulty
END
  printf '[mypy]\nplugins = plugin.py\n' >mypy.ini
  lines=60
  run 1 in.py 'len("")' mypy --show-traceback
  run 1 other.py 'def my_len(): pass\nx = [my_len()]' mypy --show-traceback
  run 2 in.py 'abs(1)' mypy --show-traceback
}

record_cython() {
  lines=400
  run 1 in.pyx 'cdef class A(A): pass' cython3 -3
  run 1 other.pyx 'x = 1\ncdef class Node(Node): pass' cython3 -3
  run 2 in.pyx 'cdef struct S:\n  int a\ncdef class A(S.a): pass' cython3 -3
}

record_node() {
  cat >tool.js <<'END'
const text = require("fs").readFileSync(process.argv[2], "utf8");
function look(table) {
  if (text[0] === "a") return table[text.trim()];
  return table[text.trim()];
}
look();
END
  two_bugs node tool.js
}
record_terser() {
  local lines=8 terser=(node "$NODE_TOOLS/terser/bin/terser" -p spidermonkey)
  tree() { echo '{"type": "Program", "body": ['"$1"']}'; }
  run 1 in.json "$(tree '{"type": "VariableDeclaration"}')" "${terser[@]}"
  run 1 other.json "$(tree '{"type": "EmptyStatement"},\n{"type": "VariableDeclaration", "kind": "let"}')" "${terser[@]}"
  run 2 in.json "$(tree '{"type": "SwitchStatement"}')" "${terser[@]}"
  run 3 in.js 'a(;' node "$NODE_TOOLS/terser/bin/terser"
}
record_prettier() {
  cat >plugin.js <<'END'
exports.languages = [{ name: "text", parsers: ["text"], extensions: [".txt"] }];
exports.parsers = { text: { parse: (text) => ({ text }), astFormat: "text", locStart: () => 0, locEnd: () => 0 } };
function print(path) {
  const { text, first } = path.getValue();
  if (text[0] === "a") return first.word;
  return first.word;
}
exports.printers = { text: { print } };
END
  two_bugs node "$NODE_TOOLS/prettier/bin-prettier.js" --plugin ./plugin.js
}

# ---- Test runners and bundlers. Their bugs 1 and 2 differ in the values, and 1 and 3 in the test or the kind of error.

tool() { NO_COLOR=1 "$NODE_TOOLS/.bin/$1" "${@:2}"; }
# suite INPUT HEAD COMMAND...: HEAD defines `describe`, `it`, and `same` for two values that should be deeply equal.
suite() {
  local input=$1 head=$2 lines=120
  shift 2
  ln -s "$NODE_TOOLS" node_modules
  echo '{}' >package.json
  echo 'exports.first = (row) => row.cells[0];' >rows.cjs
  run 1 "$input" "$head\nit('light', () => same(1, 1));\ndescribe('cart', () => {\n it('heavy', () => { console.log('weighing'); same({ n: 90, unit: 'g' }, { n: 1200, unit: 'g' }); });\n it('empty', () => same(4, 7));\n});" "$@"
  run 1 "$input" "$head it('heavy', () => same({ n: 90, unit: 'g' }, { n: 1200, unit: 'g' }))" "$@"
  run 2 "$input" "$head it('heavy', () => same({ n: 0, unit: 'g' }, { n: 1200, unit: 'g' }))" "$@"
  run 3 "$input" "$head it('other', () => same({ n: 90, unit: 'g' }, { n: 1200, unit: 'g' }))" "$@"
  run 4 "$input" "$head it('heavy', () => require('./rows.cjs').first({}))" "$@"
  run 4 "$input" "$head\n\ndescribe('cart', () => { it('heavy', () => { require('./rows.cjs').first({ id: 1 }); }); });" "$@"
  run 5 "$input" "$head missing();" "$@"
  run 6 "$input" "$head null.x;" "$@"
}
EXPECT='const same = (a, b) => expect(a).toEqual(b);'
ASSERT='const same = require("assert").deepStrictEqual;'
record_jest() { suite a.test.js "$EXPECT" tool jest; }
record_vitest() { suite a.test.js "$EXPECT" tool vitest run --globals; }
record_mocha() { suite a.test.js "$ASSERT" tool mocha; }
record_node_tap() { suite a.test.js "const { describe, it } = require('node:test'); $ASSERT" node --test --test-reporter=tap; }
record_node_spec() { suite a.test.js "const { describe, it } = require('node:test'); $ASSERT" node --test --test-reporter=spec; }
record_pytest() {
  local lines=60 test=(python3 -m pytest -q -p no:cacheprovider)
  printf 'def first(row):\n    return row.cells[0]\n' >rows.py
  export PYTHONDONTWRITEBYTECODE=1
  run 1 test_a.py 'def top(a): return max(a, key=str)\nclass TestCart:\n  def test_heavy(self):\n    print("weighing")\n    assert top([90, 1200]) == 1200\ndef test_empty(): 1 / 0' "${test[@]}"
  run 1 test_a.py 'def test_heavy(): assert 90 == 1200' "${test[@]}" --tb=short
  run 2 test_a.py 'def test_heavy(): assert 0 == 1200' "${test[@]}"
  run 3 test_a.py 'def test_other(): assert 90 == 1200' "${test[@]}"
  run 4 test_a.py 'import rows\ndef test_heavy(): rows.first(1)' "${test[@]}"
  run 4 test_a.py 'import rows\n\ndef test_heavy():\n  x = 2\n  rows.first(x)' "${test[@]}"
  run 5 test_a.py 'missing()' "${test[@]}"
  run 6 test_a.py 'None.x' "${test[@]}"
}
record_unittest() {
  local head='import unittest\nclass Cart(unittest.TestCase):\n'
  export PYTHONDONTWRITEBYTECODE=1
  run 1 a.py "$head  def test_heavy(self): self.assertEqual(90, 1200)\n  def test_more(self): self.assertEqual(4, 7)" python3 -m unittest
  run 1 a.py "$head\n  def test_heavy(s): s.assertEqual(90, 1200)" python3 -m unittest
  run 2 a.py "$head  def test_heavy(self): self.assertEqual(0, 1200)" python3 -m unittest
  run 3 a.py "$head  def test_other(self): self.assertEqual(90, 1200)" python3 -m unittest
}
record_go_test() {
  local head='package a\nimport "testing"\n'
  check() { echo "func $1(t *testing.T) { $3 t.Errorf(\"got %d, want 1200\", $2) }"; }
  run 1 a_test.go "$head$(check TestHeavy 90 't.Log("weighing");')\n$(check TestEmpty 4)" go test
  run 1 a_test.go "$head\n$(check TestHeavy 90)" go test -v
  run 2 a_test.go "$head$(check TestHeavy 0)" go test
  run 3 a_test.go "$head$(check TestOther 90)" go test
  run 4 a_test.go "$head$(check TestHeavy 90 'var p *int; *p = 1;')" go test
}
record_cargo_test() {
  local lines=44
  printf '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n[lib]\npath = "a.rs"\n' >Cargo.toml
  tests() { cargo test --offline -- --test-threads 1; }
  run 1 a.rs 'mod cart {\n#[test] fn heavy() { println!("weighing"); assert_eq!(90, 1200); }\n#[test] fn more() { assert!(1 > 2); } }' tests
  run 1 a.rs '#[test] fn heavy() { assert_eq!(90, 1200) }' tests
  run 2 a.rs '#[test] fn heavy() { assert_eq!(0, 1200) }' tests
  run 3 a.rs '#[test] fn other() { assert_eq!(90, 1200) }' tests
  run 4 a.rs '#[test] fn heavy() -> Result<(), u8> { Err(1) }' tests
}
# bundle COMMAND...: two imports that are missing, and two mistakes of syntax.
bundle() {
  local lines=40
  ln -s "$NODE_TOOLS" node_modules
  echo '<script type="module" src="./in.js"></script>' >index.html
  run 1 ./in.js 'console.log(1 == NaN);\nimport "./gone.js";\nconsole.log(2);' "$@"
  run 1 ./in.js 'import"./gone.js"' "$@"
  run 2 ./in.js 'import"./lost.js"' "$@"
  run 3 ./in.js 'let a = 1;\nlet b = "open' "$@"
  run 3 ./in.js '"' "$@"
  run 4 ./in.js 'let a; let a;' "$@"
}
record_esbuild() { bundle tool esbuild --bundle; }
record_esbuild_api() {
  echo 'require("esbuild").build({ entryPoints: ["in.js"], bundle: true, write: false, logLevel: "silent" });' >build.js
  bundle node build.js
}
record_rollup() { bundle tool rollup; }
record_vite() { site() { tool vite build; }; bundle site; }
record_webpack() { bundle tool webpack --mode production; }
record_esbuild_panic() {
  local esbuild=("$NODE_TOOLS/esbuild-old/bin/esbuild" '--define:process.env={}' '--define:globalThis.process.env={}') lines=24
  run 1 in.js 'let a = 1;\nuse(globalThis.process?.env.CI || a);' "${esbuild[@]}"
  run 1 other.js 'globalThis.process?.env.a' "${esbuild[@]}"
  run 2 in.js '(' "${esbuild[@]}"
}

# ---- Messages of several lines, groups of exceptions, and short stacks.

record_postcss() {
  local lines=12
  ln -s "$NODE_TOOLS" node_modules
  cat >tool.js <<'END'
const from = process.argv[2];
require("postcss-old")([require("postcss-calc")()]).process(require("fs").readFileSync(from, "utf8"), { from })
  .catch((error) => { console.error(error); process.exit(1); });
END
  run 1 in.css '.card { color: red; border-radius: calc(8px 4px - 1px); }' node tool.js
  run 1 other.css '\na{b:calc(1px 2px)}' node tool.js
  run 2 in.css 'a{b:calc()}' node tool.js
}
record_python_group() {
  local lines=48
  cat >tool.py <<'END'
import asyncio, sys
async def work(letter):
    if letter == "a": 1 / 0
    if letter == "b": {}[0]
async def part(letters):
    async with asyncio.TaskGroup() as group:
        for letter in letters: group.create_task(work(letter))
async def main(text):
    async with asyncio.TaskGroup() as group: group.create_task(part(text))
text = open(sys.argv[1]).read()
asyncio.run(main(text) if " " in text else part(text))
END
  two_bugs python3 tool.py
}
record_node_overflow() {
  cat >tool.js <<'END'
const width = (text) => text.trim().length;
function visit(node, text) { return width(text) + node(text); }
function inline(text) { return visit(inline, text); }
function fold(text) { return simplify(text) + 1; }
function simplify(text) { return visit(fold, text); }
const text = require("fs").readFileSync(process.argv[2], "utf8");
const start = (depth) => (depth > 0 ? 1 + start(depth - 1) : visit(text[0] === "a" ? inline : fold, text));
start(text.length);
END
  two_bugs node tool.js
}

names=("$@")
[ $# -gt 0 ] || mapfile -t names < <(declare -F | sed -n 's/^declare -f record_//p' | tr _ -)
for name in "${names[@]}"; do
  folder=$(mktemp -d)
  (cd "$folder" && "record_${name//-/_}") >"$fixtures/$name.txt"
  rm -rf "$folder"
done
