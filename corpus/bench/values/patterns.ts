// Scripts that build an invalid pattern of 11 characters through a seeded generator, and pass it to `new RegExp`.

/** One pattern, from an alphabet. */
const ALPHABET = `
var seed = 20240607;
function next() {
  seed = (seed * 1103515245 + 12345) % 2147483648;
  return seed / 2147483648;
}
var ALPHABET = "abcxyz019()[]{}*+?|^$.-";
function pick(items) { return items[Math.floor(next() * items.length)]; }
var pattern = "";
for (var i = 0; i < 11; i++) pattern += pick(ALPHABET);
var compiled = new RegExp(pattern);
console.log(compiled.test("abc"));
`;

/** A fuzzer's loop, which fails after some hundreds of good patterns. */
const FUZZER = `
"use strict";
class Random {
  constructor(seed) { this.state = seed >>> 0; }
  next() {
    let t = (this.state += 0x6d2b79f5);
    t = Math.imul(t ^ (t >>> 15), t | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 4294967296;
  }
  below(bound) { return Math.floor(this.next() * bound); }
  letter() { return String.fromCharCode(97 + this.below(26)); }
}
const makers = {
  word: (random) => random.letter() + random.letter() + random.letter(),
  range: (random) => "[" + (random.below(400) ? "a" : "z") + "-" + random.letter() + "]",
  group: (random) => \`(\${random.letter()})\`,
};
function check(source, subjects) {
  const pattern = new RegExp(source, "u");
  return subjects.filter((subject) => pattern.test(subject)).length;
}
const random = new Random(7);
let matches = 0;
for (let round = 0; round < 100000; round++) {
  matches += check(["word", "range", "group"].map((kind) => makers[kind](random)).join(""), ["abcde", "xyz"]);
}
console.log(matches);
`;

/** A tree of terms, printed and then changed in one place. */
const MUTATOR = `
function generator(seed) {
  return function (bound) {
    seed ^= seed << 13; seed ^= seed >>> 17; seed ^= seed << 5;
    return (seed >>> 0) % bound;
  };
}
const roll = generator(88172645);
function term(depth) {
  if (depth === 0) return { kind: "letter", code: 97 + roll(26) };
  return { kind: ["either", "both", "many"][roll(3)], left: term(depth - 1), right: term(depth - 1) };
}
function show(node) {
  switch (node.kind) {
    case "letter": return String.fromCharCode(node.code);
    case "either": return show(node.left) + "|" + show(node.right);
    case "many": return show(node.left) + "+" + show(node.right);
    default: return show(node.left) + show(node.right);
  }
}
function mutate(text) {
  const units = text.split("").slice(0, 10);
  units.splice(roll(units.length), 0, "(");
  return units.join("");
}
const options = { source: mutate(show(term(4))), flags: "" };
console.log("abc".replace(new RegExp(options.source, options.flags), "-"));
`;

export const PATTERNS: Readonly<Record<string, string>> = { alphabet: ALPHABET, fuzzer: FUZZER, mutator: MUTATOR };
