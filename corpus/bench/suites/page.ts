// `coppice page` in real browsers: each kind of failure, served apps, recorded clicks, rendering differences, and what
// a candidate costs.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import type { Page } from "puppeteer-core";
import { type Case, pickCases, prepare } from "../cases.js";
import { inScratch, showsBug, sizeOf } from "../measure.js";
import { suiteCommand } from "../options.js";
import { install } from "../packages.js";
import { APP_PACKAGES, appRecording, serveApp } from "../pages/apps.js";
import { chromiumHarOf } from "../pages/archives.js";
import { measuredIn, whatHappens } from "../pages/check.js";
import { bootstrapPage, DIFFERENCE_PACKAGES, PLANTED, type Planted } from "../pages/differences.js";
import * as pages from "../pages/recipes.js";
import { COMMAND } from "../reducers.js";
import { count, factor, markdownTable } from "../table.js";

/** What `--json` says, and the files that it names. */
interface Reduced {
  readonly runs: number;
  readonly seconds: number;
  readonly failure: string;
  readonly steps: readonly string[] | null;
  readonly results: readonly Buffer[];
}

/** Reduces in a scratch folder, checks the result, and returns its row of the table. */
type Trial = (folder: string) => Promise<string[]>;

const COLD_RUNS = 5;
const ROUNDING_PIXELS = 2;
/** By default a tab takes gigabytes before it gives up. */
const SMALL_HEAP = "--js-flags=--max-old-space-size=32";

function check(holds: boolean, problem: string): void {
  if (!holds) throw new Error(problem);
}

async function reduce(cwd: string, files: pages.Files, args: readonly string[]): Promise<Reduced> {
  await pages.writeFiles(cwd, files);
  const options = { cwd, env: { NODE_EXTRA_CA_CERTS: undefined } };
  const { stdout } = await execa(
    process.execPath,
    [COMMAND, "page", "--smallest", "--json", "--jobs", "1", ...args],
    options,
  );
  const said = JSON.parse(stdout);
  const results = await Promise.all(said.files.map((name: string) => readFile(join(cwd, "reduced", name))));
  console.error([said.failure, ...results, ...(said.steps ?? [])].join("\n"));
  return { ...said, results };
}

function measured(contents: readonly (string | Buffer)[]): string {
  const size = contents.reduce((sum, content) => sum + sizeOf(Buffer.from(content)), 0);
  return contents.length === 1 ? `${count(size)} bytes` : `${count(size)} bytes in ${contents.length} files`;
}

const row = (before: string, after: string, { runs, seconds }: Reduced): string[] => [
  before,
  after,
  count(runs),
  seconds.toFixed(0),
];

/** Reduces a page, and checks that its result, opened from disk, does what `expected` says. */
const failing =
  (
    make: () => pages.Files,
    expected: RegExp,
    { browser = "chromium", flags = [] as string[], args = [] as string[] },
  ): Trial =>
  async (folder) => {
    const files = make();
    const options = ["--browser", browser, ...flags.map((flag) => `--browser-flag=${flag}`), ...args];
    const reduced = await reduce(folder, files, ["index.html", ...options]);
    const seen = await whatHappens(join(folder, "reduced", "index.html"), browser, flags);
    check(expected.test(seen), `the result shows "${seen}", and not ${expected}`);
    return row(measured(Object.values(files)), measured(reduced.results), reduced);
  };

/** Also times the case's own test, which starts a browser for each run, on the input before and the result after. */
const selector: Trial = async (folder) => {
  const job = await prepare(pickCases(["html-chromium-selector"])[0] as Case);
  const coldSeconds = async (candidate: Buffer): Promise<number> => {
    const started = performance.now();
    for (let run = 0; run < COLD_RUNS; run++) check(await showsBug(job, candidate), "the case's own test fails");
    return (performance.now() - started) / 1000 / COLD_RUNS;
  };
  const before = await coldSeconds(job.input);
  const reduced = await reduce(folder, { [job.file]: job.input }, [job.file]);
  const after = await coldSeconds(reduced.results[0] as Buffer);
  const warm = reduced.seconds / reduced.runs;
  console.log(
    `One run takes ${count(1000 * warm)} ms, all told. The cold-start test takes ${count(1000 * before)} ms on the ` +
      `input and ${count(1000 * after)} ms on the result. Against the quicker: ${factor(warm / Math.min(before, after))}.\n`,
  );
  return row(measured([job.input]), measured(reduced.results), reduced);
};

const clicks: Trial = async (folder) => {
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(pages.queryForm()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const recording = pages.queryRecording(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    const reduced = await reduce(folder, { "clicks.json": recording }, ["--actions", "clicks.json"]);
    const clicked = (text: string): string[] => text.match(/(?<=")#field\d+/g) ?? [];
    const left = clicked(await readFile(join(folder, "reduced", "actions.json"), "utf8"));
    check(left.join() === pages.CLICKS_THAT_MATTER.join(), `the clicks that are left are ${left.join(", ")}`);
    return row(`${clicked(recording).length} clicks`, `${left.length} clicks`, reduced);
  } finally {
    server.close().closeAllConnections();
  }
};

/** All bytes count here, white space too, as they do for whoever pastes the file. */
function wholeSize({ results }: Reduced): string {
  check(results.length === 1, `the result has ${results.length} files`);
  return `${count(results[0]?.length ?? 0)} bytes`;
}

/** Reduces a served app, from its address or its HAR, and opens the result from disk with the server off. */
const served =
  (framework: "preact" | "react", fault: object, expected: RegExp, { fromHar = false, withSteps = false }): Trial =>
  async (folder) => {
    const app = await serveApp(join(folder, "app"), framework, fault);
    const url = withSteps ? `${app.url}?folded` : app.url;
    try {
      const unfold = async (page: Page): Promise<void> => {
        for (const button of withSteps ? ["#orders", "#all"] : []) await page.locator(button).click();
      };
      const files = {
        "steps.json": appRecording(app.url),
        ...(fromHar && { "app.har": await chromiumHarOf(url, unfold) }),
      };
      const before = app.asked.length;
      const reduced = await reduce(folder, files, [
        fromHar ? "app.har" : url,
        ...(withSteps ? ["--actions", "steps.json"] : []),
      ]);
      const asked = app.asked.slice(before);
      check(
        new Set(asked).size === asked.length && (!fromHar || asked.length === 0),
        `the server was asked for ${asked}`,
      );
      app.close();
      const seen = await whatHappens(join(folder, "reduced", "index.html"), "chromium", []);
      check(expected.test(seen), `the result shows "${seen}", and not ${expected}`);
      const steps = (left: number): string => (withSteps ? `, ${left} steps` : "");
      return row(
        `${count(app.size)} bytes${steps(6)}`,
        wholeSize(reduced) + steps((reduced.steps?.length ?? 1) - 1),
        reduced,
      );
    } finally {
      app.close();
    }
  };

/** Reduces with no more said than `--differs-from`, and measures the result in two browsers that have just started. */
const differing =
  (planted: Planted): Trial =>
  async (folder) => {
    const files = bootstrapPage(planted);
    const reduced = await reduce(folder, files, ["index.html", "--differs-from", "firefox"]);
    const [page, text] = [join(folder, "reduced", "index.html"), String(reduced.results[0])];
    const selector = `#${/\sid=["']?([\w-]+)/.exec(text)?.[1]}`;
    const [own, rival] = [
      await measuredIn("chromium", page, selector, planted.property),
      await measuredIn("firefox", page, selector, planted.property),
    ];
    const differs =
      typeof own === "number" ? Math.abs(own - Number(rival)) > ROUNDING_PIXELS : !own.equals(rival as Buffer);
    check(differs && planted.cause.test(text), `the result has lost its difference in ${planted.property}`);
    if (typeof own === "number") console.error(`${planted.property}: ${own} in Chromium, ${rival} in Firefox`);
    const size = Object.values(files).reduce((sum, content) => sum + Buffer.byteLength(content), 0);
    return row(`${count(size)} bytes`, wholeSize(reduced), reduced);
  };

const NO_CUSTOMER = [{ customer: null }, /TypeError.* null .*name/] as const;

const TRIALS: Readonly<Record<string, Trial>> = {
  selector,
  clicks,
  saved: failing(pages.savedPage, /indexOf is not a function/, {}),
  crash: failing(pages.crashingPage, /^crash$/, { flags: [SMALL_HEAP] }),
  hang: failing(pages.hangingPage, /^hang$/, { args: ["--timeout", "2"] }),
  exception: failing(pages.throwingPage, /TypeError.* null .*textContent/, {}),
  firefox: failing(pages.throwingPage, /TypeError.*textContent.* null/, { browser: "firefox" }),
  app: served("preact", ...NO_CUSTOMER, {}),
  har: served("preact", ...NO_CUSTOMER, { fromHar: true }),
  steps: served("preact", ...NO_CUSTOMER, { withSteps: true }),
  "har-steps": served("preact", ...NO_CUSTOMER, { fromHar: true, withSteps: true }),
  react: served("react", { currency: "EURO" }, /RangeError: Invalid currency code : EURO/, {}),
  ...Object.fromEntries(Object.entries(PLANTED).map(([name, planted]) => [name, differing(planted)])),
};

export async function run(args: readonly string[]): Promise<void> {
  const names = Object.keys(TRIALS);
  const command = suiteCommand("page", "Reduces pages and recordings in Chromium and Firefox.");
  command.addArgument(command.createArgument("[trial...]").choices(names).default(names)).parse(args, { from: "user" });
  for (const packages of [pages.PACKAGES, APP_PACKAGES, DIFFERENCE_PACKAGES]) await install(packages);
  const rows: string[][] = [];
  for (const name of command.processedArgs[0] as string[]) {
    console.error(`Reducing ${name}`);
    rows.push([name, ...(await inScratch(TRIALS[name] as Trial))]);
  }
  console.log(markdownTable(["trial", "input", "result", "runs", "time (s)"], rows));
}
