// Real libraries of one file each, with a call that makes them work.

export interface Library {
  readonly name: string;
  readonly version: string;
  readonly file: string;
  /** An expression in which `lib` is what the library exports. */
  readonly call: string;
  readonly isHeldOut?: boolean;
}

export const LIBRARIES: readonly Library[] = [
  { name: "big.js", version: "5.2.2", file: "big.js", call: 'lib("12.5").times("3.2").plus(1).toFixed(2)' },
  { name: "esprima", version: "1.2.5", file: "esprima.js", call: 'lib.parse("var a = f(1) + b;")' },
  {
    name: "jmespath",
    version: "0.16.0",
    file: "jmespath.js",
    call: 'lib.search({ p: [{ n: "a", v: 2 }, { n: "b", v: 5 }] }, "p[?v > `3`].n | sort(@)")',
  },
  { name: "jsep", version: "0.3.5", file: "build/jsep.js", call: 'lib("f(a.b, 2) + c[1] * -3")' },
  { name: "json5", version: "0.5.1", file: "lib/json5.js", call: `lib.parse("{ a: [1, 'x', null], b: { c: 0x1f } }")` },
  { name: "marked", version: "0.3.19", file: "lib/marked.js", call: String.raw`lib("# T\n\n- a *b*\n- [c](d)\n")` },
  {
    name: "mustache",
    version: "4.2.0",
    file: "mustache.js",
    call: 'lib.render("{{name}} {{#items}}<{{.}}>{{/items}}{{^no}}none{{/no}}", { name: "<A>", items: [1, 2] })',
  },
  {
    name: "papaparse",
    version: "5.3.0",
    file: "papaparse.js",
    call: String.raw`lib.parse('a,b\n1,"x y"\n', { header: true, dynamicTyping: true }).data`,
  },
  { name: "semver", version: "5.7.1", file: "semver.js", call: 'lib.satisfies("1.4.2", "^1.2 || 3.x")' },
  {
    name: "diff",
    version: "2.2.3",
    file: "dist/diff.js",
    call: 'lib.diffWords("one two three", "one 2 three four")',
    isHeldOut: true,
  },
  {
    name: "expr-eval",
    version: "2.0.2",
    file: "dist/bundle.js",
    call: 'lib.Parser.evaluate("2 * (x + 3) - abs(y)", { x: 4, y: -5 })',
    isHeldOut: true,
  },
  {
    name: "fecha",
    version: "2.3.3",
    file: "fecha.js",
    call: 'lib.format(lib.parse("March 4, 2021", "MMMM D, YYYY"), "ddd, Do MMM YY")',
    isHeldOut: true,
  },
  {
    name: "numeral",
    version: "2.0.6",
    file: "numeral.js",
    call: 'lib(-1234567.891).format("$0,0.00")',
    isHeldOut: true,
  },
  {
    name: "tinycolor2",
    version: "1.4.1",
    file: "tinycolor.js",
    call: 'lib("rgb(200, 30, 90)").lighten(10).toHslString()',
    isHeldOut: true,
  },
];
