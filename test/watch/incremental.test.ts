// Random programs run under the real command. After each statement, every query's result is worked out from scratch.
import fc from "fast-check";
import { expect, test } from "vitest";
import { watch } from "./support.js";

const N = 'extent("Node")';
const QUERIES: [sources: string, condition: string][] = [
  [`n: ${N}, m: ${N}`, "n.children.includes(m) && m.parent !== n"],
  [`n: ${N}, m: ${N}`, "m.parent === n && !n.children.includes(m)"],
  [`a: ${N}, b: ${N}, c: ${N}`, "a !== b && a.children.includes(c) && b.children.indexOf(c) >= 0"],
  [`n: ${N}`, "n.children.includes(n) || n.parent === n"],
  [`a: ${N}, b: extent("Leaf")`, "a.key === b.key && a !== b"],
  [`a: ${N}, b: ${N}`, "a.key === b.key && a.size > 1 && b.size < 2"],
  [`a: ${N}, b: ${N}`, "a.size > 2 && b.size === 0 && a.parent !== b"],
  [`a: ${N}, b: ${N}`, "a !== b && a.key === b.key && a.size > 0 && b.size > 0"],
  [`a: ${N}, b: ${N}`, "a.peers.has(b.parent) && b.peers.has(a.parent)"],
  [`a: ${N}, b: ${N}`, "a.parent.parent === b.parent"],
  [`a: ${N}, b: ${N}`, "a.children.length === b.size"],
  [`a: ${N}, b: ${N}`, "a.key.length === b.size"],
  [`a: ${N}, b: ${N}`, "a.peers.has(b) && !b.peers.has(a)"],
  [`a: ${N}, b: ${N}`, "a.table.has(b.key) && (a.parent === b || b.parent?.size === 1)"],
  [`a: ${N}, b: ${N}`, "a.key.includes(b.key) && a !== b"],
  [`a: ${N}, b: ${N}`, "a.seen.has(b.parent)"],
  [`a: ${N}, b: ${N}`, "a.key.includes(b.key) && a.size === b.size"],
  [`a: ${N}, b: ${N}`, "a.secret === b && a.box.size + b.box.size > 2"],
  [`a: ${N}, b: ${N}`, "a.size + 1 === b.parent.size * 2"],
  [`a: marked, b: ${N}`, "a.key.toUpperCase() === b.key.toUpperCase() && a !== b"],
  [`a: ${N}, b: ${N}`, "a.children.some((child) => child === b) && b.size < 2"],
  [`n: ${N}, m: ({ n }) => n.children`, "m.size >= n.size"],
  [`n: ${N}, m: ({ n }) => n.parent.peers`, "m.key === n.key"],
  [`n: ${N}, k: ({ n }) => n.table`, "k !== n.key"],
  [`a: marked, b: marked`, "a.key === b.key && a.size > 0"],
  [`a: marked, n: ${N}`, "n.parent === a.parent && !marked.has(n) && n.size < limits.size"],
  [`b: literals("isBox"), n: ${N}`, "n.box === b && b.size > n.size"],
];
/** Their reads are traced, which makes every update matter, so the analyses have less to do. */
const TRACED: typeof QUERIES = [
  [`n: ${N}`, "n.children.some((child) => child?.size > n.size)"],
  [`n: ${N}`, "n.children[0] === n.children.at(-1)"],
  [`n: ${N}, m: ${N}`, "m.parent === n && depth(m) > 2"],
  [`n: ${N}`, "[...n.table.values()].includes(n.parent) || n.weight() > 4"],
  [`n: ${N}`, '!("size" in n) || Object.keys(n.box).length > 2'],
];

const rulesFor = (queries: typeof QUERIES) => `
  const marked = new Set(), limits = { size: 2 };
  const depth = (node, left = 4) => (node && left > 0 ? 1 + depth(node.parent, left - 1) : 0);
  export default ({ foreach, extent, literals, before, call, stop }) => {
    const queries = [${queries.map(([sources, condition]) => {
      const test = `({ ${sources.match(/\b\w(?=: )/g)} }) => ${condition}`;
      return `\n[{ ${sources} }, ${test}, foreach({ ${sources} }).where(${test}).track()]`;
    })}];
    before(call("mark"), ({ args: [node] }) => marked.delete(node) || marked.add(node));
    before(call("limit"), ({ args: [size] }) => { limits.size = size; });
    const ids = new Map();
    const idOf = (value) => ids.get(value) ?? ids.set(value, ids.size).get(value);
    const orElse = (other, run) => { try { return run(); } catch { return other; } };
    const filled = new Set();
    before(call("check"), ({ args: [extents, isLast] }) => {
      for (const [sources, test, query] of queries) {
        let tuples = [{}];
        for (const [label, source] of Object.entries(sources)) {
          const listed = (values) => [...new Set(values instanceof Map ? values.keys() : values)];
          const range = (tuple) => typeof source === "function" ? orElse([], () => source(tuple)) : extents[source] ?? source;
          tuples = tuples.flatMap((tuple) => listed(range(tuple)).map((value) => ({ ...tuple, [label]: value })));
        }
        const spell = (all) => all.map((tuple) => Object.values(tuple).map(idOf).join("-")).sort().join(" ");
        const wanted = spell(tuples.filter((tuple) => orElse(false, () => test(tuple))));
        const kept = spell(query.matches().map(({ bindings }) => bindings));
        if (kept !== wanted) stop(test + ": has [" + kept + "], not [" + wanted + "]");
        if (wanted) filled.add(query);
      }
      if (isLast) for (const [, test, query] of queries) if (!filled.has(query)) console.error("never held: " + test);
    });
  };`;

const PRELUDE = `
  const extents = { Node: [], Leaf: [], "{ isBox }": [] };
  const box = () => { const made = { isBox: true, size: 1 }; extents["{ isBox }"].push(made); return made; };
  class Node {
    #secret = null;
    children = []; peers = new Set(); table = new Map(); seen = new WeakSet();
    constructor(key) { this.key = key; this.parent = null; this.size = 0; this.box = box(); extents.Node.push(this); }
    get secret() { return this.#secret; }
    hide(node) { this.#secret = node; }
    weight() { return this.size + this.children.length; }
  }
  class Leaf extends Node { size = 2; constructor(key) { super(key); extents.Leaf.push(this); } }
  class Other { constructor() { this.parent = null; this.size = 0; } }
  const check = () => {}, mark = () => {}, limit = () => {};
  const n = [new Node("a"), new Node("b"), new Leaf("a"), new Node("ab"), new Leaf("")];
  const { assign } = Object, field = "parent";
  let alias = n[0].children;
  const privateList = [], other = new Other();
  function grow(list, node) { list.push(node); }
  function collect(node) { const found = []; found.push(node); return found; }
  // Chance seldom gets this far by itself.
  n[0].hide(n[1]); n[0].box.size = 2; mark(n[0]); limit(2); check(extents);
`;

/** A, B and C stand for nodes, I for a small number and K for a key. */
const STATEMENTS = `
  A.parent = B | A.parent = null | A[field] = B | A.parent &&= B | A.parent ??= B | delete A.parent | A["par" + "ent"] = (B.size = I, C)
  A.size = I | A.size++ | --A.size | A.size %= 2 | A.key = K | [A.size, B.parent] = [I, C] | ({ x: A.parent = B, y: C.key } = { y: K })
  for (A.parent of [B, C]) check(extents) | assign(A, { parent: B }, { size: I }) | Reflect.set(A, "parent", B) | Reflect.deleteProperty(A, field)
  Object.defineProperty(A, "size", { value: I }) | Object.defineProperties(A, { key: { value: K } }) | A.hide(B) | mark(A) | limit(I)
  A.children.push(B) | A.children.push(B, C) | A.children.pop() | A.children.shift() | A.children.unshift(B) | A.children.reverse()
  A.children.splice(I, 1) | A.children.splice(0, I, B, C) | A.children[I] = B | A.children.length = I | delete A.children[I]
  A.children.fill(B, I) | A.children.copyWithin(0, I) | A.children = [B, C] | A.children = B.children | A.children?.["push"](B)
  A.children.push(...Array(17).fill(B)) | [].push.apply(A.children, [B]) | A.children.push.bind(A.children)(B) | assign(A.children, [B])
  A.children = alias | A.children = [...A.children, B] | [A.children, B.children] = [B.children, A.children] | A.peers = B.peers
  A["parent"] = B | [A["size"]] = [I] | A.children["length"] = I | delete A["parent"]
  alias = A.children | alias.push(A) | alias.pop() | grow(A.children, B) | grow([], A) | A.children = collect(B) | A.children = A.children.slice(I)
  privateList.push(A) | privateList[I] = A | other.parent = A | other.size = I | { const o = {}; o.parent = A; o.size = I }
  { const list = []; list.push(A); B.children = list; list.push(C) } | { const list = []; for (const m of [A, B]) { list.push(m); C.children = list } }
  { let o = new Other(); o.size = I; o = A; o.size = I } | { const set = new Set(); const give = () => set; A.peers = give(); set.add(B) }
  A.peers.add(B) | A.peers.delete(B) | A.peers.clear() | A.peers = new Set([B]) | A.seen.add(B) | A.seen.delete(B) | A.seen = new WeakSet([B])
  A.table.set(K, B) | A.table.delete(K) | A.table.clear() | A.box.size = I | A.box = B.box | A.box.extra = I | delete A.box.extra
  if (extents.Node.length < 8) A = new Leaf(K) | await new Promise((resolve) => setTimeout(resolve, 1))
`
  .trim()
  .split(/ \| |\n */);

const node = fc.nat(4).map((at) => `n[${at}]`);
const statement = fc
  .record({
    text: fc.constantFrom(...STATEMENTS),
    A: node,
    B: node,
    C: node,
    I: fc.nat(3),
    K: fc.constantFrom('"a"', '"b"', '"ab"'),
  })
  .map((parts) => parts.text.replace(/\b[ABCIK]\b/g, (name) => String(parts[name])));

const SEEDS = Number(process.env.WATCH_SEEDS ?? 1);
const OFF = [[], ["--no-type-analysis"], ["--no-alias-analysis"], ["--no-type-analysis", "--no-alias-analysis"]];

async function holds(queries: typeof QUERIES, options: string[], seed: number) {
  const statements = fc.sample(statement, { seed, numRuns: 250, unbiased: true });
  const program = `${PRELUDE}${statements.map((text) => `${text}; check(extents);`).join("\n")}
    check(extents, true); console.log(n);`;
  const result = await watch({ "rules.mjs": rulesFor(queries), "main.mjs": program }, [...options, "--stats"]);
  const line = Number(/^main.mjs:(\d+)/.exec(result.stderr)?.[1]);
  expect(result.status, `seed ${seed}: ${program.split("\n")[line - 1]}\n${result.stderr}`).toBe(0);
  expect(result.stdout).toBe(result.plain().stdout);
  // A query that never has a result would agree with anything.
  expect(result.stderr).not.toContain("never held");
  return result.stderr;
}

test.each(OFF.map((options, at) => ({ options, at })))(
  "incremental results equal those from scratch, with $options",
  async ({ options, at }) => {
    for (let seed = 0; seed < SEEDS; seed++) {
      await holds(QUERIES, options, 4 * seed + at);
      // With few queries, few fields are read from just any object, and the analyses spare the most.
      const stats = await holds(QUERIES.slice(0, 7), options, 4 * seed + at + 1000);
      expect(/type analysis spared [1-9]/.test(stats)).toBe(!options.includes("--no-type-analysis"));
      expect(/alias analysis [1-9]/.test(stats)).toBe(!options.includes("--no-alias-analysis"));
    }
  },
);

test.each([{ options: OFF[0] }, { options: OFF[3] }])(
  "so do those of traced conditions, with $options",
  async ({ options }) => {
    for (let seed = 0; seed < SEEDS; seed++)
      await holds([...TRACED, QUERIES[0]], options, 2 * seed + options.length / 2);
  },
);
