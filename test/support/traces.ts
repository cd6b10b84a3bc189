import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GRAMMARS } from "../../grammars/index.js";
import { instrumented } from "../../src/passes/instrument.js";
import type { Draft } from "../../src/syntax/draft.js";
import { bytesOf, type Sources } from "../../src/text/source.js";

const USUAL: Record<string, string> = {
  js: "node input",
  python: "python3 input",
  c: "gcc -w -x c input && ./a.out",
  cpp: "g++ -std=c++17 -w -x c++ input && ./a.out",
  go: "cp input input.go && go run input.go",
  rust: "rustc --edition 2021 -A warnings input -o a.out && ./a.out",
  java: "java -Dfile.encoding=UTF-8 -XX:TieredStopAtLevel=1 --source 17 input",
};

/** The programs that not every machine has. */
export const TOOL_OF = { cpp: "g++", go: "go", rust: "rustc", java: "javac" };

/** Runs a shell line beside some files, and gives what it printed and the events that it wrote. */
export function execute(sources: Sources, line = USUAL[sources[0]?.language ?? ""] ?? "") {
  const cwd = fs.mkdtempSync(join(tmpdir(), "coppice-test-"));
  try {
    for (const source of sources) fs.writeFileSync(join(cwd, source.path), bytesOf(source));
    const path = join(cwd, "events");
    fs.writeFileSync(path, "");
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, COPPICE_TRACE: path };
    const { status, stdout, stderr } = spawnSync(line, { cwd, env, shell: true, encoding: "utf8" });
    return { status, stdout, stderr, events: fs.readFileSync(path, "utf8") };
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}

/** A draft with the trace of a real run. */
export function withTrace(draft: Draft, line?: string) {
  const probed = instrumented(draft, GRAMMARS);
  const run = probed && execute(probed.sources, line);
  const trace = run && probed.read(run.events + run.stdout);
  if (!trace) throw new Error(`no trace of ${draft.text}\n${run?.stderr}`);
  return draft.withTrace(trace);
}
