// Each program marks the lines that must go with GONE, and the line that fails with ROOT. All others must stay as they are.
import { expect, test } from "vitest";
import { GRAMMARS } from "../../grammars/index.js";
import { Graph } from "../../src/slice/graph.js";
import { loadSlicer, Program } from "../../src/slice/program.js";
import { sourcesOf } from "../support/browsers.js";

const MARK = / *(?:GONE|ROOT)$/gm;
const linesOf = (text: string) => text.split(/\r?\n/).filter((line) => line.trim() !== "");

async function sliced(files: Record<string, string>, lineEnd = "\n") {
  const plain = Object.entries(files).map(([path, text]) => [path, text.replace(MARK, "").replaceAll("\n", lineEnd)]);
  const sources = sourcesOf(Object.fromEntries(plain));
  const program = new Program(await loadSlicer(sources, { failure: "", isAssertion: true }, GRAMMARS), sources);
  const graph = new Graph(program, program.draft);
  const [, failing = ""] = /(\S.*?),? *ROOT$/m.exec(Object.values(files).join("\n")) ?? [];
  const start = program.draft.text.indexOf(failing);
  const root = graph.dependences.parts.at({ start, end: start + failing.length });
  return program.print(graph.slice([root], [])).flatMap(({ text }) => linesOf(text));
}

const PROGRAMS: Record<string, Record<string, string>> = {
  "a write that has no effect, and not output or what comes after": {
    "a.js": `let name = " Ash ";
const other = 1; GONE
name.trim();
console.log(name); GONE
check(name); ROOT
name = ""; GONE`,
  },
  "later writes in a loop, with its jumps": {
    "a.js": `let last = 0;
let turns = 0; GONE
for (const item of items) {
  if (item < 0) continue;
  turns++; GONE
  check(last); ROOT
  last = item;
}`,
  },
  "members by name, and the calls that change them": {
    "a.ts": `class Cart {
  items: number[] = [];
  notes: string[] = []; GONE
  add(item: number) {
    this.notes.push("added"); GONE
    this.items.push(item);
  }
  count() { return this.items.length; }
  print() { return this.notes.join(); } GONE
}
const cart = new Cart();
const spare = new Cart(); GONE
cart.add(1);
spare.add(2); GONE
check(cart.count()); ROOT`,
  },
  "the options of a store, by what a component's markup reads": {
    "store.js": `export const useNotes = defineStore("notes", {
  state: () => ({ notes: [], selected: 0 }),
  getters: {
    current: (state) => state.notes[state.selected],
    total: (state) => state.notes.length, GONE
  },
  actions: { toggle() { this.dark = !this.dark; } }, GONE
});`,
    "Detail.vue": `<script setup>
import { useNotes } from "./store.js";
const store = useNotes();
</script>
<template>
  <h2>{{ store.current.title }}</h2> ROOT
  <p>{{ store.total }}</p> GONE
</template>`,
  },
  "a guard that throws, where the test wants that": {
    "a.js": `function parse(text) {
  if (text === "") throw new Error("empty");
  return text;
}
assert.throws(() => parse(" ")); ROOT`,
  },
  "a hook, and no other test that writes the same variable": {
    "a.mjs": `import { size } from "./b.mjs";
import { name } from "./c.mjs"; GONE
let list;
beforeEach(() => { list = []; });
test("one", () => { list.push(name); }); GONE
test("two", () => {
  assert.equal(size(list), 1); ROOT
});`,
    "b.mjs": `export const size = (list) => list.length;
export const unused = 1; GONE`,
    "c.mjs": `export const name = "c"; GONE`,
  },
  "a call that writes a global, in Python": {
    "a.py": `import os GONE
count = 0
def bump():
    """Counts.""" GONE
    global count
    print(os.name) GONE
    count += 1
def other(): GONE
    return 1 GONE
bump()
assert count == 2 ROOT`,
  },
  "what a function does to its argument": {
    "a.py": `def fill(items):
    items.append(1)
def look(items): GONE
    print(items) GONE
found = []
fill(found)
look(found) GONE
assert found == [2] ROOT`,
  },
  "a write through another name for a parameter": {
    "a.js": `function put(target, key) {
  let holder = target;
  holder[key] = 1;
}
const seen = {};
put(seen, "a");
check(seen); ROOT`,
  },
  "a property whose key is a symbol": {
    "a.js": `const SIZE = Symbol();
const NAME = Symbol(); GONE
class Box {
  constructor() {
    this[SIZE] = 1;
    this[NAME] = "a"; GONE
  }
  size() { return this[SIZE]; }
}
check(new Box().size()); ROOT`,
  },
  "no method for its call of the parent's, but a constructor": {
    "a.py": `class Base:
    def __init__(self):
        self.size = 1
class Box(Base):
    def __init__(self):
        super().__init__()
    def show(self): GONE
        return super().show() GONE
check(Box().size) ROOT`,
  },
  "the methods that a library's class may call, for their values and for writes that are read": {
    "a.py": `from html.parser import HTMLParser
class Links(HTMLParser):
    def handle_starttag(self, tag, attrs):
        self.found.append(tag)
    def handle_comment(self, text): GONE
        self.notes.append(text) GONE
    def unescape(self, text):
        return text
class Tally:
    count = 0
    def unused(self): GONE
        return 1 GONE
check(Links().found, Tally().count) ROOT`,
  },
  "changes to what a library's method or a function of the program's own has given": {
    "a.py": `import sqlite3
SETTINGS = {}
def settings():
    return SETTINGS
def store(db, out):
    print("stored", file=out)
db = sqlite3.connect("")
cursor = db.cursor()
cursor.execute("create table a (b)")
words = db.copy() GONE
words.append(1) GONE
settings()["size"] = 1
out = Text()
store(db, out)
check(db, SETTINGS, out) ROOT`,
  },
  "a test's actions, and the handlers of the elements that stay": {
    "a.js": `import { fireEvent } from "events";
const view = <button onClick={save} />;
test("saves", () => {
  fireEvent.click(view);
  console.log(view); GONE
  check(1); ROOT
});`,
  },
  "the columns of a model": {
    "a.py": `class User(Model):
    name = Column("text")
    label = "user" GONE
check(User()) ROOT`,
  },
  "the methods whose names are worked out from a start": {
    "a.js": `class Printer {
  visitText = (node) => node.text;
  visitList(node) {
    return node.items;
  }
  revisit() { GONE
    return 1; GONE
  } GONE
  print(node) {
    return this[\`visit\${node.type}\`](node);
  }
}
check(new Printer().print(tree)); ROOT`,
  },
  "the functions that a decorator puts where they are found, but no route that nothing asks for": {
    "a.py": `RULES = []
def rule(function):
    RULES.append(function)
    return function
@rule
def is_short(text):
    return len(text) < 9
app = App()
@app.route("/orders")
def all_orders():
    return 1
@app.route("/users") GONE
def all_users(): GONE
    return 2 GONE
check(RULES, app.get("/orders")) ROOT`,
  },
  "what happens to a value after it was given a handler, and the calls of handlers in a list": {
    "a.js": `class Bus {
  handlers = [];
  subscribe(handler) {
    this.handlers.push(handler);
  }
  publish(event) {
    this.handlers.forEach((handler) => handler(event));
  }
  close() {
    for (const handler of this.handlers) handler();
  }
}
function logOf(bus) {
  const seen = [];
  bus.subscribe((event) => seen.push(event));
  return seen;
}
const bus = new Bus();
const log = logOf(bus);
bus.publish(1);
bus.close();
check(log); ROOT`,
  },
  "the element that a string names": {
    "a.html": `<p id="sum"></p>
<p id="other"></p> GONE
<script>
  document.title = "a"; GONE
  check(document.querySelector("#sum")); ROOT
</script>`,
  },
  "the children of compiled JSX that lead to the root": {
    "a.js": `jsx("p", { children: [
  jsx("i", { children: other }), GONE
  check(1), ROOT
] });`,
  },
  "a variable and an import that nothing reads, since the fix may": {
    "a.js": `const { RATE, LIMIT } = require("./b");
function due(price, discount) {
  const net = price - discount;
  const spare = report(price); GONE
  check(price * RATE); ROOT
}
function report() {} GONE`,
  },
  "no export for a name that a class reads from itself": {
    "a.js": `const { Version } = require("./b");
check(new Version().text()); ROOT`,
    "b.js": `class Version {
  text() { return this.major; }
}
const major = 1; GONE
module.exports = {
  Version,
  major, GONE
};`,
  },
  "the entries that are added to a table, by their names": {
    "a.py": `codes = {
    "de": 49,
${Array.from({ length: 12 }, (_, n) => `    "x${n}": ${n}, GONE`).join("\n")}
}
codes["at"] = codes["de"]
codes["ch"] = codes["x1"] GONE
check(codes, "at") ROOT`,
  },
  "a handler that only a string names": {
    "a.js": `const handlers = {};
handlers.line = () => "-";
handlers.image = () => "#"; GONE
const token = { type: "line" };
check(handlers[token.type].name); ROOT`,
  },
  "what is changed under another name": {
    "a.js": `const tree = { rows: [] };
const other = []; GONE
let level = tree.rows;
level.push(1);
other.push(1); GONE
check(tree); ROOT`,
  },
  "the call of a base constructor": {
    "a.js": `function Shape(name) {
  this.name = name;
}
function Square() {
  Shape.call(this, "square");
  console.log("made"); GONE
}
check(new Square().name); ROOT`,
  },
  "a handler that a call names by a string, and the call that looks it up": {
    "a.js": `let seen = "";
const bus = {};
bus.ontext = (text) => { seen += text; };
function emit(event, text) {
  bus[event] && bus[event](text);
}
emit("ontext", "a");
check(seen); ROOT`,
  },
  "what is changed through an item that a field has given out": {
    "a.py": `class Registry:
    def add(self, kind, name):
        names = self.kinds.setdefault(kind, {})
        names[name] = True
        self.count = 1 GONE
registry = Registry()
registry.add("a", "b")
check(registry.kinds) ROOT`,
  },
  "a write that the next call reads": {
    "a.js": `let at = 0;
function next() {
  const letter = "abc"[at];
  at += 1;
  return letter;
}
check(next(), next()); ROOT`,
  },
  "a value that may lack only its return": {
    "a.js": `function pair(left) {
  const both = [left, left];
  both.length; GONE
  both;
}
check(pair(1)); ROOT`,
  },
  "a property that is spelt nearly as one that is read": {
    "a.js": `const shape = {};
shape.widht = 2;
shape.height = 3;
shape.depth = 4; GONE
shape.equals = 5; GONE
assert.equal(shape.width, shape.Height); ROOT`,
  },
  "the children of a record that is no markup": {
    "a.js": `const [left, right] = [1, 2];
const node = { children: [left, right] };
check(node); ROOT`,
  },
  "a bare name on a line that stays": {
    "a.js": `var unused, size = 1,
  other, GONE
  last = 2;
check(size, last); ROOT`,
  },
  "each field that one assignment gives a value": {
    "a.py": `class Box:
    def __init__(self):
        self.width, self.height = 1, 2
        self.label, self.note = "", "" GONE
check(Box().height) ROOT`,
  },
  "a field that a pattern gives a value": {
    "a.js": `const box = {};
[box.left, box.top] = [1, 2];
({ top: box.right = 0 } = given); GONE
check(box.top); ROOT`,
  },
  "the call of a method that changes items in a loop": {
    "a.py": `class Cart:
    def clear_prices(self):
        rows = sorted(self.rows.items())
        for name, row in rows:
            row["price"] = 0
    def total(self):
        self.clear_prices()
        return sum(self.rows)
check(Cart().total()) ROOT`,
  },
  "a change to a value under the name that it had when it was stored": {
    "a.js": `class Index {
  fill() {
    const words = [];
    this.words = words;
    words.push("a");
  }
  first() {
    this.fill();
    return this.words[0];
  }
}
check(new Index().first()); ROOT`,
  },
  "the calls of a bound method, and a change in the body of a class": {
    "a.py": `class Page:
    marks = []
    marks.append("*")
    def text(self):
        lines = []
        add = lines.append
        add(self.marks)
        return lines
check(Page().text()) ROOT`,
  },
  "a change to an object itself, in no field that the text names": {
    "a.py": `class Options(dict):
    def __init__(self, given):
        self.take(given)
        self.greet() GONE
    def take(self, given):
        for key in given:
            setattr(self, key, 1)
            dict.__setitem__(self, key, 2)
            self[key] = 3
    def greet(self): GONE
        print("hello") GONE
check(Options("a")) ROOT`,
  },
  "a method of Go, less the imports that go out of use": {
    "a.go": `package main
import (
	"fmt" GONE
	"strings"
)
type Shop struct{ name string }
func (s *Shop) Rename(name string) {
	fmt.Println(name) GONE
	s.name = strings.ToUpper(name)
}
func main() {
	shop := &Shop{}
	shop.Rename("a")
	check(shop.name) ROOT
}`,
  },
};

test.each(Object.entries(PROGRAMS))("keeps %s", async (_, files) => {
  const staying = Object.values(files).flatMap((text) => linesOf(text.replace(/.*GONE$/gm, "").replace(MARK, "")));
  expect(await sliced(files)).toEqual(staying);
  expect(await sliced(files, "\r\n")).toEqual(staying);
});

test("a block of Python that loses all its statements passes", async () => {
  const text = "try:\n    check() ROOT\nfinally:\n    print(1)\n";
  expect(await sliced({ "a.py": text })).toEqual(["try:", "    check()", "finally:", "    pass"]);
});

test("a package keeps its `__init__.py`, though nothing in that is needed", async () => {
  const sources = sourcesOf({ "shop/__init__.py": "", "shop/cart.py": "fail()\n", "other/__init__.py": "" });
  const program = new Program(await loadSlicer(sources, { failure: "", isAssertion: false }, GRAMMARS), sources);
  const graph = new Graph(program, program.draft);
  const start = program.draft.text.indexOf("fail()");
  const left = program.print(graph.slice([graph.dependences.parts.at({ start, end: start + 1 })], []));
  expect(left.map(({ path }) => path)).toEqual(["shop/__init__.py", "shop/cart.py"]);
});
