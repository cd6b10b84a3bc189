// Slices that rest on runs, mostly of scripts in this process. Each must be mended by the fix of its one wrong line.
import assert from "node:assert";
import { spawnSync } from "node:child_process";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { GRAMMARS } from "../../grammars/index.js";
import type { Search } from "../../src/search/search.js";
import { explain } from "../../src/slice/explain.js";
import { loadSlicer } from "../../src/slice/program.js";
import { sliceStrategy } from "../../src/slice/search.js";
import type { Sources } from "../../src/text/source.js";
import { sourcesOf } from "../support/browsers.js";
import { has } from "../support/cli.js";

function runScript(text: string): { failure: string; events: string } {
  let events = "";
  const log = (line: string) => {
    events += `${line}\n`;
  };
  try {
    runInNewContext(text, { assert, console: { log } });
    return { failure: "", events };
  } catch (error) {
    return { failure: String(error), events };
  }
}

function runPython(input: string): { failure: string; events: string } {
  const { stdout, stderr } = spawnSync("python3", ["-S"], { input, encoding: "utf8" });
  return { failure: /^\w*Error\b.*/m.exec(stderr)?.[0] ?? "", events: stdout + stderr };
}

async function sliced(text: string, file = "a.js"): Promise<string> {
  const run = file === "a.js" ? runScript : runPython;
  const [sources, { failure }] = [sourcesOf({ [file]: text }), run(text)];
  const slicer = await loadSlicer(sources, { failure, isAssertion: failure.startsWith("Assertion") }, GRAMMARS);
  let best = text;
  const follow = (search: Search<Sources>): Search<Sources> | undefined => {
    for (const step of search) {
      if (step.kind === "round" || step.kind === "detour") throw new Error(`A slice takes no ${step.kind}`);
      const candidate = step.candidate[0]?.text ?? "";
      const seen = run(candidate);
      if (step.kind === "question") return step.ifAnswered(seen.events);
      if (seen.failure === failure && !step.isProvisional) best = candidate;
      if (seen.failure === failure) return step.ifShows();
      if (seen.failure === "" && step.ifGone) return step.ifGone();
    }
    return undefined;
  };
  for (let search = follow(sliceStrategy(slicer)(sources)); search; ) search = follow(search);
  return best;
}

const failureOnceFixed = (slice: string, wrong: string, right: string) =>
  runScript(slice.replace(wrong, right)).failure;
const lines = (count: number, make: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => make(n)).join("\n");
/** Lines that no slice can do without, so that it is too long. */
const BALLAST = `function seven() {\n  return [\n${lines(60, () => "    0 +")}\n    7][0];\n}`;
/** The same, with a branch that is too long to keep only to be sure. */
const BRANCHED_BALLAST = BALLAST.replace("{", `{\n  if (arguments.length) {\n    return ${"0 +\n".repeat(60)} 0;\n  }`);

test("a throw inside a check keeps its records, and the code that a passing run goes on to", async () => {
  const slice = await sliced(`function label(items) {
  const names = [];
  for (const item of items) {
    const name = item !== null ? item.trim() : String(item);
${lines(15, (n) => `    if (name === "x${n}") {\n      names.push("y${n}");\n    }`)}
    if (name === "undefined") {
      names.push("none");
    }
  }
  return names.join();
}
assert.strictEqual(label(["x1", undefined, "x2"]), "y1,none,y2");`);
  expect(failureOnceFixed(slice, "item !== null", "item")).toBe("");
  expect(slice.match(/y\d+"\)/g)).toEqual(['y1")', 'y2")', 'y2")']);
});

test("of the branches that the failure has cut off, those come first that other checks took", async () => {
  const slice = await sliced(`function price(text) {
  const match = /^(\\d)(\\w+)$/.exec(text);
  if (!match) return;
${lines(30, (n) => `  if (match[2] === "u${n}") {\n    return match[1] * ${n};\n  }`)}
}
assert.strictEqual(price("2u28"), 56);
assert.strictEqual(price("10u28"), 280);`);
  expect(failureOnceFixed(slice, "(\\d)", "(\\d+)")).toBe("");
  expect(slice.trim().split("\n").length).toBeLessThanOrEqual(60);
});

test("a long slice loses what changes nothing, but not where the decisive condition reads it", async () => {
  const slice = await sliced(`${BALLAST}
function fee(code) {
  const rates = {
    half: 2,
    other: 3,
  };
  let total = seven();
  total = Math.abs(total);
  code.trim();
  if (code === "HALF") {
    total /= rates.half;
  }
  return total;
}
assert.strictEqual(fee(" HALF"), 3.5);`);
  expect(failureOnceFixed(slice, "code.trim()", "code = code.trim()")).toBe("");
  expect(slice).not.toMatch(/Math\.abs|other/);
});

test("with no passing run, a long slice loses a field whose readers have gone, and keeps one that may be misspelt", async () => {
  const slice = await sliced(`${BALLAST}
const order = {
  note: "gift",
  cuont: 2,
};
const describe = () => order.note;
const total = ({ count = 1 }) => count * seven();
assert.strictEqual(total(order), 14);`);
  expect(failureOnceFixed(slice, "cuont", "count")).toBe("");
  expect(slice).not.toContain("note");
});

test("a function that changes what is read stays with its call, where the failure has cut that off", async () => {
  const slice = await sliced(`${BALLAST}
class Code {
  constructor(text) {
    const match = /^\\d$/.exec(text)
    this.digits = match[0]
    this.format()
  }
  format() {
    this.label = "#" + this.digits + seven()
  }
}
function label(text) {
  try {
    return new Code(text).label
  } catch {
    return null
  }
}
assert.strictEqual(label("12"), "#127")`);
  expect(failureOnceFixed(slice, "\\d$", "\\d+$")).toBe("");
});

test("with no passing run, a long slice keeps the branches that other checks took", async () => {
  const slice = await sliced(`${BRANCHED_BALLAST}
function show(value, unit) {
  let text = String(value * seven());
  for (const letter of unit ?? "") {
    text += letter;
  }
  if (value < 0) {
    text = "none";
  }
  return text;
}
const weigh = (value, unit) => show(value);
assert.strictEqual(show(1, "m"), "7m");
assert.strictEqual(weigh(2, "kg"), "14kg");`);
  expect(failureOnceFixed(slice, "show(value);", "show(value, unit);")).toBe("");
  expect(slice).not.toContain("none");
});

test("a long way round an exception goes, with its condition, where skipping a branch gets through", async () => {
  const slice = await sliced(`${BALLAST}
function read(text, settings) {
  let unit;
  if (settings.isStrict) {
${lines(8, (n) => `    text += "${n}";`)}
    return text.slice(0, -8) + seven();
  } else {
    if (unit === undefined) {
      unit = 5;
    }
    return text.concat(unit?.trim() ?? "", seven());
  }
}
assert.strictEqual(read("a", {}), "a7");`);
  expect(failureOnceFixed(slice, "unit === undefined", "unit === null")).toBe("");
  expect(slice).toContain("  let unit;\n  if (unit === undefined) {\n    unit = 5;\n  }\n  return text.concat(");
});

test("a field goes on a second try, and one that the decisive condition reads keeps its idle writes", async () => {
  const slice = await sliced(`${BALLAST}
const defaults = {
  round: false,
  base: 1,
};
const order = { code: " HALF", paid: 0 };
function prepare() {
  order.code = order.code.trimEnd();
}
function fee() {
  let total = seven() * defaults.base;
  total = defaults.round ? Math.round(total) : total;
  if (order.code === "HALF") {
    total /= 2;
  }
  return total;
}
prepare();
assert.strictEqual(fee(), 3.5);`);
  expect(failureOnceFixed(slice, "trimEnd", "trim")).toBe("");
  expect(slice).not.toContain("round");
});

test("a table of rules keeps the one that applies once the wrong one does not", async () => {
  const slice = await sliced(`const rules = [
  [/a/, "first"],
${lines(14, (n) => `  [/^x${n}$/, "x${n}"],`)}
  [/b/, "second"],
  [/z/, "last"],
];
function classify(text) {
  return rules.find(([pattern]) => pattern.test(text))[1].toUpperCase() + "!";
}
assert.strictEqual(classify("ba"), "SECOND!");`);
  expect(failureOnceFixed(slice, "/a/", "/^a/")).toBe("");
  expect(slice).not.toMatch(/x\d|last/);
});

test("with no passing run, a long slice loses the items of a list that no run reads, and an empty first arm", async () => {
  const slice = await sliced(`${BALLAST}
const METRIC = ["m", "km"];
const IMPERIAL = ["yd", "mi"];
function show(value, isImperial) {
  if (value < 0) {
    throw new RangeError(value);
  } else {
    return value * seven() + (isImperial ? IMPERIAL : METRIC)[0];
  }
}
assert.strictEqual(show(1), "7km");`);
  expect(failureOnceFixed(slice, "METRIC)[0]", "METRIC)[1]")).toBe("");
  expect(slice).toContain('const IMPERIAL = ["yd"];\nfunction show(value, isImperial) {\n  return value');
});

test("a record goes that only happens to bring what is needed under no name", async () => {
  const slice = await sliced(`const report = {
  title: "Weights",
  units: [unit],
};
var unit = "kg";
assert.strictEqual(globalThis["un" + "it"], "g");`);
  expect(slice).toContain("var unit");
  expect(slice).not.toContain("report");
});

test("the empty arms of a chain go", async () => {
  const slice = await sliced(`${BRANCHED_BALLAST}
function rate(kind) {
  if (kind === "a") {
    return 1;
  } else if (kind === "b") {
    return 2;
  } else if (kind === "c") {
    return seven() - 1;
  }
}
assert.strictEqual(rate("c"), 8);`);
  expect(slice).toContain('function rate(kind) {\n  if (kind === "c") {\n');
});

test.each([
  ["a call", "value.isList()"],
  ["a field of nothing", "value.items.length > 0"],
])("a condition that throws in %s is given each outcome, to find the mended program's branch", async (_, wrong) => {
  const slice = await sliced(`${BALLAST}
function size(value) {
  if (${wrong}) {
    return value.length * seven();
  } else {
    return "single";
  }
}
assert.strictEqual(size([1, 2]), 14);`);
  expect(failureOnceFixed(slice, wrong, "Array.isArray(value)")).toBe("");
  expect(slice).not.toContain("single");
});

test("a run that passes without one statement is a witness, and clears what has no part in that", async () => {
  const slice = await sliced(`${BALLAST}
function half(unit) {
  let amount = seven() / 2;
  amount = Math.round(amount);
  let label = unit;
  label = label.trim();
  return amount + label;
}
assert.strictEqual(half("kg"), "3.5kg");`);
  expect(failureOnceFixed(slice, "round", "abs")).toBe("");
  expect(slice).not.toContain("trim");
});

test("a long slice loses a parameter whose readers have gone, with its argument, and a field that only updates itself", async () => {
  const slice = await sliced(`${BRANCHED_BALLAST}
const state = { sum: 0 };
function add(
  isLogged,
  amount
) {
  state.calls = (state.calls ?? 0) + 1;
  if (isLogged) {
    state.sum = -state.calls;
  }
  state.sum += amount * seven();
  return { ...state }.sum;
}
assert.strictEqual(add(
  false,
  1
), 14);`);
  expect(failureOnceFixed(slice, "amount * seven()", "2 * amount * seven()")).toBe("");
  expect(slice).not.toMatch(/isLogged|false|calls/);
});

test("a function that never ran does not stay for the name that it shares with one that did", async () => {
  const slice = await sliced(`const [metres, feet] = [{}, {}];
metres.show = (value) => {
  return value + "n";
};
feet.show = (value) => {
  return value + "ft";
};
assert.strictEqual(metres.show(1), "1m");`);
  expect(failureOnceFixed(slice, '"n"', '"m"')).toBe("");
  expect(slice).not.toContain('"ft"');
});

test.each([
  [
    "an item of a list, past a counter with the same value",
    `const options = { keys: ["a", 1] }; // HERE
function clean(keys) {
  let step = 0;
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    step = at + 0;
    key.trim();
  }
}
clean(options.keys);`,
  ],
  [
    "a field, through a function that is called under another name",
    `const price = (euros) => ({ amount: euros > 5 ? euros.toFixed(2) : euros }); // HERE
const read = function (item) { return item.amount; };
const [get, other] = [read, "9" + ".00"];
const item = price(9);
const shown = (9).toFixed(2);
get(item).toFixed(shown.length);`,
  ],
  [
    "the call that gave it, and not one that threw on it",
    `const clean = (text) => text.trim();
let value = "a,b".split(","); // HERE
value = clean(value);`,
  ],
  [
    "nowhere, where it comes by a way that the code does not show",
    `const five = 2 + 3;
Reflect.apply((text) => text.trim(), null, [JSON.parse("5")]);`,
  ],
])("the bad value is made at %s", async (_, text) => {
  const sources = sourcesOf({ "a.js": text });
  const slicer = await loadSlicer(sources, { failure: runScript(text).failure, isAssertion: false }, GRAMMARS);
  const { origin } = await explain(
    slicer,
    { originals: sources, result: sources },
    { trace: async ([probed]) => runScript(probed?.text ?? "").events, judge: async () => undefined },
  );
  expect(origin?.text).toBe(text.split("\n").find((line) => line.endsWith("HERE")));
});

test("a long slice loses an emptied loop that only declares its counter again", async () => {
  const slice = await sliced(`${BALLAST}
function sum(items) {
  var total = 0;
  for (var at = 0; at < items.length; at++) {
    JSON.stringify(items[at]).length;
  }
  for (var at = 0; at < items.length; at++) {
    total += items[at] * seven();
  }
  return total;
}
assert.strictEqual(sum([1, 2]), 42);`);
  expect(failureOnceFixed(slice, "* seven()", "* 2 * seven()")).toBe("");
  expect(slice.match(/for \(/g)).toHaveLength(1);
});

test("a write that no name shows stays for a witness, though the failure is the same without it", async () => {
  const slice = await sliced(`${BALLAST}
globalThis["ra" + "te"] = 2;
function fee(code) {
  if (code === "half") {
    return (seven() * 4) / globalThis["rat" + "e"].valueOf();
  }
  return globalThis["rat" + "e"] > 0 ? null : null;
}
assert.strictEqual(fee("HALF"), 14);`);
  expect(failureOnceFixed(slice, '"half"', '"HALF"')).toBe("");
});

test("an early return that every check takes has cut nothing off", async () => {
  const slice = await sliced(`${BRANCHED_BALLAST}
function decorate(page) {
  if (!page.isFancy) return;
${lines(10, (n) => `  page.text += "*${n}";`)}
}
function render(count) {
  const page = { text: String(count * count + seven()) };
  decorate(page);
  return page.text;
}
const it = (name, run) => run();
it("none", () => assert.strictEqual(render(0), "7"));
it("three", () => assert.strictEqual(render(3), "13"));`);
  expect(failureOnceFixed(slice, "count * count", "count + count")).toBe("");
  expect(slice).not.toContain('"*');
});

test("a condition that only the failing check comes to is switched before many that ran later", async () => {
  const slice = await sliced(`function taxed(sum) {
${lines(85, (n) => `  if (sum === ${100 + n}) {\n    sum *= 2;\n  }`)}
  return sum;
}
function fee(weight) {
  let sum = 1;
  if (weight > 10) {
${lines(3, () => "    sum += 1;")}
  }
  return sum;
}
const it = (name, run) => run();
it("tax", () => assert.strictEqual(taxed(1), 1));
it("fee", () => assert.strictEqual(taxed(fee(10)), 4));`);
  expect(failureOnceFixed(slice, "weight > 10", "weight >= 10")).toBe("");
  expect(slice).not.toContain("sum *= 2");
});

/** A formatter of some 70 lines, of which one call runs few. */
const FORMATTER = `function format(kind, text) {
${lines(22, (n) => `  if (kind === "k${n}") {\n    return "${n}" + text;\n  }`)}
  return text;
}`;

test("a script's slice loses the code after its exception, where a run past that ends well without it", async () => {
  const slice = await sliced(`${FORMATTER}
function render(options) {
  const kind = options.kind;
  return format(kind, "a");
}
render();`);
  expect(failureOnceFixed(slice, "options.kind", "options?.kind")).toBe("");
  expect(slice.split("\n").length).toBeLessThan(15);
});

test("but it keeps a function that sets too late what the failing statement reads", async () => {
  const slice = await sliced(`${BALLAST}
let names;
function load() {
  names = ["a"];
}
function start() {
  const count = seven() + names.length;
  load();
  return count;
}
start();`);
  expect(failureOnceFixed(slice, "seven() + names.length", "(load(), names.length)")).toBe("");
});

test("a run that returns a value which was thrown away is a witness", async () => {
  const slice = await sliced(`${FORMATTER}
function wordsOf(text) {
  text.split(" ");
}
function title(text) {
  const [kind, word] = wordsOf(text);
  return format(kind, word);
}
assert.strictEqual(title("k3 a"), "3a");`);
  expect(failureOnceFixed(slice, "text.split", "return text.split")).toBe("");
  expect(slice).not.toContain('"4"');
});

test("a table keeps the entries that the input names, where an exception has come before they were looked up", async () => {
  const slice = await sliced(`const WEIGHTS = {
${lines(14, (n) => `  w${n}: ${n},`)}
  "+": 20,
};
function weigh(text) {
  return text.splits(" ").map((word) => WEIGHTS[word]).join();
}
assert.strictEqual(weigh("w3 +"), "3,20");`);
  expect(failureOnceFixed(slice, "splits", "split")).toBe("");
  expect(slice).not.toContain("w4");
});

test("a function that has two names stays for either, and a short list with no culprit stays whole", async () => {
  const slice = await sliced(`const MARKS = ["<", ">"];
const tools = {};
tools.wrap = tools.enclose = function (text) {
  return MARKS[0] + text + MARKS.at(1).trim();
};
const note = undefined;
tools.wrap(note.text).trim();`);
  expect(failureOnceFixed(slice, "note.text", "note?.text")).toBe("");
});

test("a part that only a witness needs stays, though no name shows that", async () => {
  const slice = await sliced(`${BALLAST}
const units = {};
Reflect.defineProperty(globalThis, "UNIT", { value: "kg" });
function label(count) {
  if (count > 10) {
    return seven() + globalThis["UN" + "IT"];
  }
  return "none" + seven();
}
assert.strictEqual(label(7), "7kg");`);
  expect(failureOnceFixed(slice, "count > 10", "count > 0")).toBe("");
});

test("a `while` that never began stays with its body, however long", async () => {
  const slice = await sliced(`function total(items) {
  let [sum, at] = [0, 0];
  while (at < items.size) {
${lines(70, () => "    sum += items[at];")}
    at++;
  }
  return sum;
}
assert.strictEqual(total([1, 2]), 210);`);
  expect(failureOnceFixed(slice, "items.size", "items.length")).toBe("");
});

test("an emptied method stays if the code after an exception calls it, and no run has passed", async () => {
  const slice = await sliced(`${BALLAST}
class Door {
  knock() {
    console.log("knock");
  }
  open(keys) {
    const first = keys.shifts() + seven();
    if (!first) throw new Error("no key");
    return [first.length, this.knock()][0];
  }
}
assert.strictEqual(new Door().open(["a"]), 2);`);
  expect(failureOnceFixed(slice, "shifts", "shift")).toBe("");
});

test("a method stays for a call that has misspelt it", async () => {
  const slice = await sliced(`${BALLAST}
class Counter {
  reset() {
    this.spare = 0;
  }
  next() {
    this.resets();
    return seven();
  }
}
assert.strictEqual(new Counter().next(), 7);`);
  expect(failureOnceFixed(slice, "resets", "reset")).toBe("");
});

test("a list on one line stays whole where it has no culprit, however many items it has", async () => {
  const slice = await sliced(`const DAYS = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
function daysIn(months, date) {
  return months.slice(date.months.value).shift().valueOf();
}
daysIn(DAYS, { month: { value: 12 } });`);
  expect(failureOnceFixed(slice, "date.months", "date.month")).toBe("");
});

test("a run that gives an empty value in the place of a missing one is a witness", async () => {
  const slice = await sliced(`${BALLAST}
function tagsOf(post) {
  const tags = post.tags.slice();
  tags.push(seven());
${lines(30, (n) => `  if (tags[0] === "t${n}") {\n    tags.push(${n});\n  }`)}
  return tags.join();
}
assert.strictEqual(tagsOf({}), "7");`);
  expect(failureOnceFixed(slice, "post.tags", "(post.tags ?? [])")).toBe("");
  expect(slice).not.toContain("t29");
});

test("the last operand of `||` may lack only its `return`", async () => {
  const slice = await sliced(`${BALLAST}
const known = {};
function rateOf(code) {
  known[code] || seven();
}
assert.strictEqual(rateOf("a"), 7);`);
  expect(failureOnceFixed(slice, "known[code] ||", "return known[code] ||")).toBe("");
});

test("with no passing run, a long slice keeps all branches where those are few lines", async () => {
  const slice = await sliced(`${BALLAST}
function fee(grams) {
  const weight = grams - seven();
  if (weight > 100) {
    return weight * 2;
  }
  return weight;
}
assert.strictEqual(fee(100), 214);`);
  expect(failureOnceFixed(slice, "grams -", "grams +")).toBe("");
});

test("a run that never comes to the check is no witness", async () => {
  const slice = await sliced(`${BALLAST}
function label(code) {
  const name = code.trimmed();
  return name.toUpperCase() + seven();
}
function testLabel() {
  assert.strictEqual(label(" a"), "A7");
}
testLabel();`);
  expect(failureOnceFixed(slice, "trimmed", "trim")).toBe("");
});

test("after an exception, a getter, a method that a string names, and one that only shares its name all stay", async () => {
  const slice = await sliced(`class Text {
  clean(value) {
    return value.trim();
  }
}
class Count {
  clean(value) {
    return Number(value);
  }
}
class Form {
  get fields() {
    return [new Text(), new Count()];
  }
  get size() {
    return this.fields.length;
  }
  summary(values) {
    return values.join() + this.size;
  }
  read(texts, step) {
    const values = this.fields.map((field, index) => field.clean(texts[index]).toStrings());
    return this[step](values);
  }
}
assert.strictEqual(new Form().read([" a", "02"], "summary"), "a,22");`);
  expect(failureOnceFixed(slice, "toStrings", "toString")).toBe("");
});

test("a field stays for a call that changes it under a misspelt name", async () => {
  const slice = await sliced(`class Cart {
  items = [];
  add(item) {
    this.itemss.push(item);
  }
  count() {
    return this.items.length;
  }
}
new Cart().add(1);`);
  expect(failureOnceFixed(slice, "itemss", "items")).toBe("");
});

test.skipIf(!has("python3"))("Python's own calls stay where the code after an exception implies them", async () => {
  const text = `class Money:
    def __init__(self, cents):
        self.cents = cents
    def __add__(self, other):
        return Money(self.cents + other.cents)
    def __neg__(self):
        return Money(-self.cents)
class Coins:
    left = 1
    def __iter__(self):
        return self
    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return Money(5)
def total(text):
    money = Money(int(text.strips()))
    for coin in Coins():
        money = money + coin
    return money.cents
assert total("2") == 7
`;
  const slice = await sliced(text, "a.py");
  expect(runPython(slice.replace("strips", "strip")).failure).toBe("");
  expect(slice).not.toContain("__neg__");
});

test("a check that does not print its actual value keeps it all the same", async () => {
  const slice = await sliced(`function price(cents) {
  Reflect.set(globalThis, "PRICE", cents - 5);
}
const read = () => Reflect.get(globalThis, "PRICE");
price(10);
assert.ok(read() === 15 && Math.random() < 1);`);
  expect(failureOnceFixed(slice, "cents - 5", "cents + 5")).toBe("");
});

test("a value that comes by chance does not keep such a slice whole", async () => {
  const slice = await sliced("const spare = 1;\nassert.ok(Math.random() > 1);");
  expect(slice).not.toContain("spare");
});

test("the way to a collaborator that was never called stays", async () => {
  const slice = await sliced(`class Mailer {
  constructor(transport) {
    this.transport = transport;
  }
  send(user) {
    if (user.mail) this.transport.deliver(user.email);
  }
}
const sent = [];
new Mailer(Object.fromEntries([["deliver", sent.push.bind(sent)]])).send({ email: "a@b" });
assert.strictEqual(sent.length, 1);`);
  expect(failureOnceFixed(slice, "user.mail", "user.email")).toBe("");
});

test("a test that throws while it looks for an element keeps the elements", async () => {
  const slice = await sliced(`const h = (tag, props, ...children) => ({ tag, children });
function Page(count) {
  return h("main", null, h("h1", null, "Cart"), count > 1 && h("p", null, "Total"));
}
assert.strictEqual(Page(1).children.find((node) => node.tag === "p").children[0], "Total");`);
  expect(failureOnceFixed(slice, "count > 1", "count > 0")).toBe("");
});

test("a long slice keeps the write that a witness's condition has missed", async () => {
  const slice = await sliced(`${BRANCHED_BALLAST}
function fee(grams, isMember) {
  let isFree = false;
  if (grams > 100 && isMember) {
    isFree = true;
  }
  if (isFree) return seven() - 7;
  return seven();
}
assert.strictEqual(fee(100, true) + fee(200, false) * 0, 0);`);
  expect(failureOnceFixed(slice, "grams > 100", "grams >= 100")).toBe("");
});
