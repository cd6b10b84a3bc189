// Real libraries of one file each, with a call that makes them work.

export interface Library {
  readonly name: string;
  readonly version: string;
  readonly file: string;
  /** An expression. In JavaScript, `lib` is what the library exports. */
  readonly call: string;
  readonly isHeldOut?: boolean;
}

const PACKAGES: readonly Library[] = [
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

const standard = (name: string): Omit<Library, "call"> => ({ name, version: "3.11", file: `${name}.py` });

/** Of Python's standard library. */
const MODULES: readonly Library[] = [
  { ...standard("calendar"), call: "TextCalendar().formatmonth(2024, 2)" },
  {
    ...standard("configparser"),
    call: '(parser := ConfigParser(), parser.read_string("[s]\\na = 1\\nb = %(a)s0\\n"), parser.getint("s", "b"))[2]',
  },
  { ...standard("http/cookies"), call: "SimpleCookie('a=1; Path=/; b=\"x y\"').output()" },
  { ...standard("difflib"), call: 'list(unified_diff(["a", "b", "c"], ["a", "x", "c"], lineterm=""))' },
  { ...standard("fractions"), call: 'str((Fraction("1.25") + Fraction(1, 8)).limit_denominator(5))' },
  {
    ...standard("graphlib"),
    call: 'list(TopologicalSorter({"d": ["b", "c"], "c": ["a"], "b": ["a"]}).static_order())',
  },
  { ...standard("ipaddress"), call: '[str(each) for each in ip_network("10.0.0.0/24").subnets()]' },
  { ...standard("shlex"), call: "split(\"cp -r 'a b' c # d\", comments=True)" },
  { ...standard("textwrap"), call: 'fill("The quick brown-fox jumps over the lazy dog.", 14, initial_indent="* ")' },
  { ...standard("getopt"), call: 'getopt(["-n3", "--verb", "x"], "n:", ["verbose"])', isHeldOut: true },
  {
    ...standard("html/parser"),
    call: "(parser := HTMLParser(), parser.feed('<a href=\"x\">b &amp; c</a><br/>'), parser.get_starttag_text(), parser.getpos())[2:]",
    isHeldOut: true,
  },
  { ...standard("pprint"), call: 'pformat({"a": [1, 2, 3] * 3, "b": ("x", {"c": None})}, width=24)', isHeldOut: true },
  { ...standard("statistics"), call: "(variance([1, 2, 4, 7]), quantiles([1, 2, 3, 4, 5, 9]))", isHeldOut: true },
  {
    ...standard("urllib/parse"),
    call: '(urljoin("http://a/b/c/d?q", "../g?y=1"), parse_qs("a=1&b=x%20y&a=2"))',
    isHeldOut: true,
  },
];

export const LIBRARIES = { js: PACKAGES, python: MODULES } as const;
