// What a run costs beyond the bare command, in a small project and a large one.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileRunner } from "../../../src/executors/process/file-runner.js";
import { Scratch } from "../../../src/executors/process/scratch.js";
import { inScratch } from "../measure.js";
import { suiteCommand } from "../options.js";
import { count, markdownTable } from "../table.js";

const SIZES = [10, 50_000];
const FILES_PER_FOLDER = 50;
const RUNS = 300;
const INPUT = "src/in.txt";
/** It reads the candidate and writes a file, as a build does. */
const COMMAND = ["cp", INPUT, "out.txt"];

function fill(folder: string, files: number): void {
  mkdirSync(join(folder, "src"));
  writeFileSync(join(folder, INPUT), "input\n");
  for (let file = 1; file < files; file++) {
    const inner = join(folder, "node_modules", `package-${Math.floor(file / FILES_PER_FOLDER)}`);
    mkdirSync(inner, { recursive: true });
    writeFileSync(join(inner, `${file}.js`), `exports.n = ${file};\n`);
  }
}

async function meanMs(work: (round: number) => unknown, rounds = RUNS): Promise<number> {
  const start = performance.now();
  for (let round = 0; round < rounds; round++) await work(round);
  return (performance.now() - start) / rounds;
}

/** A shell starts a program at less cost than Node does, so it sets the mark. */
async function bareMs(): Promise<number> {
  const loop = `n=0; while [ $n -lt ${RUNS} ]; do ${COMMAND.join(" ")}; n=$((n + 1)); done`;
  return (await meanMs(() => spawnSync("sh", ["-c", loop]), 1)) / RUNS;
}

/** The first run, which sets all up, and the mean of those after it. */
async function timesOf(folder: string): Promise<readonly [first: number, later: number]> {
  const site = { scratch: new Scratch(), jobs: 1, writable: [], hidden: [], sayOnce() {} };
  const path = join(folder, INPUT);
  const layout = { base: join(folder, "src"), roots: [path], paths: [path], folder: undefined };
  const program = { kind: "command", argv: COMMAND } as const;
  const runFiles = fileRunner(site, layout, { program, rival: undefined, requirements: [] });
  const limits = { seconds: 60, signal: new AbortController().signal };
  const run = async (round: number): Promise<void> => {
    const { status, stderr } = await runFiles([{ path: "in.txt", bytes: Buffer.from(`${round}\n`) }], program, limits);
    if (status !== 0) throw new Error(stderr);
  };
  try {
    return [await meanMs(run, 1), await meanMs(run)];
  } finally {
    await site.scratch.close();
  }
}

export async function run(args: readonly string[]): Promise<void> {
  suiteCommand("runs", "Times a quick command through Coppice's runner, and from a shell.").parse(args, {
    from: "user",
  });
  const [home, rows] = [process.cwd(), [] as string[][]];
  for (const files of SIZES) {
    await inScratch(async (folder) => {
      fill(folder, files);
      process.chdir(folder);
      for (const way of ["view", "copy"]) {
        process.env.COPPICE_CONFINEMENT = way === "copy" ? "off" : "";
        const [bare, [first, later]] = [await bareMs(), await timesOf(process.cwd())];
        rows.push([
          way,
          count(files),
          count(Math.round(first)),
          ...[bare, later, later - bare].map((ms) => ms.toFixed(1)),
        ]);
      }
      delete process.env.COPPICE_CONFINEMENT;
      process.chdir(home);
    });
  }
  console.log(markdownTable(["way", "files", "first run (ms)", "bare (ms)", "a run (ms)", "more (ms)"], rows));
}
