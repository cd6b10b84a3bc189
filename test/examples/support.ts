import { Program } from "../../src/examples/graph/cases.js";
import { write } from "../../src/examples/graph/cast.js";
import { sourcesOf } from "../../src/examples/graph/graph.js";
import { Run } from "../../src/examples/graph/run.js";
import { typeAt } from "../../src/examples/graph/types.js";
import { parsePig } from "../../src/examples/pig/script.js";
import { UserFunctions } from "../../src/examples/user-functions.js";
import type { Account } from "../../src/examples/view/account.js";
import { scratch } from "../support/cli.js";

export const parse = (script: string, parameters: Record<string, string> = {}) =>
  parsePig("q.pig", script, {
    parameters: new Map(Object.entries(parameters)),
    functions: new UserFunctions([]),
    widthOf: async () => undefined,
    imported: (path) => ({ path, text: "" }),
  });

/** Runs a script on the lines of each path. It gives the last operator's rows, with bars between cells, and the cases missed. */
export async function interpret(script: string, data: Record<string, readonly string[]>) {
  const graph = await parse(script);
  const program = new Program(graph);
  const lines = sourcesOf(graph).flatMap((source) =>
    (data[source.path] ?? []).map((text, order) => ({ source, text, order })),
  );
  const run = new Run(program, lines);
  const last = graph.at(-1);
  const rows = ((last && run.rows.get(last)) ?? []).map(({ values }) =>
    values.map((value, at) => (value === null ? "null" : write(value, typeAt(last?.schema ?? [], at)))).join("|"),
  );
  const shown = Array.from(program.needs.keys(), (item) => run.witnesses.has(item));
  return {
    rows,
    shown,
    failure: run.failure,
    missed: program.cases.filter((item) => !run.witnesses.has(item)).map(({ text }) => text),
  };
}

/** Runs the built command on `q.pig` among these files. It has to succeed. */
export async function examples(files: Record<string, string | Uint8Array>, ...args: string[]) {
  const box = scratch(files);
  const { status, stdout, stderr } = await box.run(["examples", "q.pig", "--json", ...args]);
  if (status !== 0) throw new Error(`exit status ${status}: ${stderr}`);
  const account: Account = JSON.parse(stdout);
  return {
    ...account,
    box,
    stderr,
    missed: account.cases
      .filter(({ status }) => status !== "covered")
      .map((item) => `${item.alias}: ${item.case}: ${item.status}`),
    /** The cells of a file of the result. */
    cells: (name: string, delimiter = "\t") =>
      box
        .read(`q.examples/${name}`)
        .split("\n")
        .slice(0, -1)
        .map((line) => line.split(delimiter)),
  };
}
