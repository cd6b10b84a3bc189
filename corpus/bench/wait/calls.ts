// The calls whose wait is measured: each command and the library, on a small and a large input.
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Case, prepare } from "../cases.js";
import { rewriteHistory } from "../histories.js";
import { install, packagePath } from "../packages.js";
import { writeTables } from "../tables.js";

/** What a call is given: its folder, its test as a script, and the files of the build that is measured. */
export interface Setting {
  readonly cwd: string;
  readonly script: string;
  readonly main: string;
  readonly index: string;
}

export interface Call {
  readonly name: string;
  /** Bash commands, which become the script. */
  readonly test?: string;
  /** Lays the input out, and gives Node's arguments. */
  readonly start: (setting: Setting) => Promise<readonly string[]>;
  /** If given, the call is first made with these words added, and then measured with `--resume`. */
  readonly stoppedBy?: readonly string[];
  /** The file that holds the result. */
  readonly result?: string;
}

const inCorpus = (path: string): string => fileURLToPath(new URL(`../../../../corpus/${path}`, import.meta.url));
const LIBRARY = fileURLToPath(new URL("library.js", import.meta.url));
const ONE_JOB = ["--jobs", "1"];
const INPUT = "input.js";
const NEEDLES = ["needle-one", "needle-two", "needle-three"];
const HAS_NEEDLES = NEEDLES.map((needle) => `grep -qF ${needle} ${INPUT}`).join(" && ");
const numbers = (count: number): number[] => Array.from({ length: count }, (_, n) => n);

/** A file of an npm package, with the needles spread over its `return` statements. */
async function haystack(name: string, version: string, path: string): Promise<string> {
  await install({ npm: { [`${name}-${version}`]: `npm:${name}@${version}` } });
  const parts = (await readFile(packagePath(`${name}-${version}`, path), "utf8")).split(/(?<=[{;]\n\s+)(?=return )/);
  const step = Math.floor(parts.length / (NEEDLES.length + 1));
  const needleBefore = (at: number): string | undefined => NEEDLES[at / step - 1];
  return parts.map((part, at) => (needleBefore(at) ? `log("${needleBefore(at)}"); ${part}` : part)).join("");
}

const SIZES = [
  { size: "small", text: () => haystack("mustache", "4.2.0", "mustache.js"), items: 20 },
  { size: "large", text: () => haystack("pdfjs-dist", "3.11.174", "build/pdf.worker.js"), items: 2000 },
] as const;

/** A call on one file, whose text is made when it is needed. */
const onFile =
  (text: () => Promise<string | Buffer>, words: (setting: Setting) => readonly string[], file = INPUT): Call["start"] =>
  async (setting) => {
    await writeFile(join(setting.cwd, file), await text());
    return words(setting);
  };

const reducing =
  (file = INPUT) =>
  ({ main, script }: Setting): string[] => [main, "reduce", "--in-place", ...ONE_JOB, script, file];

const bySize = ({ size, text, items }: (typeof SIZES)[number]): Call[] => [
  { name: `reduce-${size}`, test: HAS_NEEDLES, start: onFile(text, reducing()), result: INPUT },
  { name: `library-${size}`, start: onFile(text, ({ index }) => [LIBRARY, index, INPUT, ...NEEDLES]), result: INPUT },
  {
    name: `isolate-${size}`,
    test: HAS_NEEDLES,
    start: onFile(text, ({ main, script }) => [main, "isolate", INPUT, ...ONE_JOB, "--test", script]),
  },
  {
    name: `args-${size}`,
    test: `[[ " $* " != *" --flag-7 "*" --flag-${items - 3} "* ]] || { echo "error: these flags clash" >&2; exit 1; }`,
    start: async ({ main, script }) => [
      main,
      "args",
      ...ONE_JOB,
      "--",
      script,
      ...numbers(items).map((n) => `--flag-${n}`),
    ],
  },
  {
    name: `triage-${size}`,
    test: '! grep -o "error: bad [a-z]*" "$1" >&2',
    async start({ cwd, main, script }) {
      await mkdir(join(cwd, "inputs"));
      for (const n of numbers(items))
        await writeFile(join(cwd, `inputs/${n}.txt`), `record ${n}\nerror: bad ${n % 2 ? "length" : "tag"}\nend\n`);
      return [main, "triage", "inputs", ...ONE_JOB, "--", script, "{}"];
    },
  },
  {
    name: `examples-${size}`,
    async start({ cwd, main }) {
      writeTables(cwd, 50 * items, ["page_views", "users", "power_users"]);
      return [main, "examples", inCorpus("dataflow/web-states.pig"), "--data", cwd, "-o", "rows"];
    },
  },
];

/** Lines of one shape, of which every twentieth holds a string that must stay. */
const LIKE_LINES = { count: 600, apart: 20 };
const likeLines = async (): Promise<string> =>
  numbers(LIKE_LINES.count)
    .map((n) => `function step${n}(a, b) { if (a > ${n}) { record(a, 'mark${n}.'); } return [a, b]; }\n`)
    .join("");
const marks = numbers(LIKE_LINES.count / LIKE_LINES.apart).map((n) => `-e mark${n * LIKE_LINES.apart}.`);
const HAS_MARKS = `[ "$(grep -oF ${marks.join(" ")} ${INPUT} | sort -u | wc -l)" = ${marks.length} ]`;

const LOOP = `${numbers(12)
  .map((n) => `function half${n}(x) { return x / ${n + 2}; }\n`)
  .join("")}let left = 7;\nwhile (left !== 0) left = left % 2 ? left + 2 : half0(left);\n`;

export const CALLS: readonly Call[] = [
  { name: "version", start: async ({ main }) => [main, "--version"] },
  ...SIZES.flatMap(bySize),
  { name: "reduce-scattered", test: HAS_MARKS, start: onFile(likeLines, reducing()), result: INPUT },
  { name: "resume", test: HAS_NEEDLES, start: onFile(SIZES[1].text, reducing()), stoppedBy: ["--max-runs", "80"] },
  {
    name: "patch",
    test: "exec node check.js",
    async start({ cwd, main, script }) {
      await rewriteHistory(cwd, [[11, 23]]);
      return [main, "patch", "good..bad", ...ONE_JOB, "--", script];
    },
  },
  {
    name: "blame",
    async start({ cwd, main }) {
      const bug = JSON.parse(await readFile(inCorpus("blame/gcc-rotate/case.json"), "utf8"));
      await install(bug);
      await copyFile(inCorpus(`blame/gcc-rotate/${bug.file}`), join(cwd, bug.file));
      return [main, "blame", bug.file, "--json", ...ONE_JOB, ...bug.test];
    },
  },
  {
    name: "watch",
    start: async ({ main }) => [
      main,
      "watch",
      ...["rules", "program"].map((name) => inCorpus(`watch/valid-parent/${name}.mjs`)),
    ],
  },
];

/** It takes minutes, so it is made only when it is named. */
export const HANG: Call = {
  name: "hang",
  test: `exec node ${INPUT}`,
  start: onFile(
    async () => LOOP,
    ({ main, script }) => [main, "reduce", INPUT, ...ONE_JOB, "--timeout", "10", "--", script, INPUT],
  ),
  result: "input.reduced.js",
};

/** The reduction of one file of the corpus. */
export async function callOn(recipe: Case): Promise<Call> {
  const { file, input, test, fill } = await prepare(recipe);
  if (fill) throw new Error(`${recipe.name} is a folder, and this suite takes single files`);
  return { name: recipe.name, test, start: onFile(async () => input, reducing(file), file), result: file };
}
