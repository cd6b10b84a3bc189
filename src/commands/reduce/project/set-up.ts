// What a result needs before its command can run, besides npm's packages: a virtual environment, or a build folder.
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { runTool } from "../../../executors/process/process.js";
import type { Scratch } from "../../../executors/process/scratch.js";
import { type Distribution, distributionsIn } from "../../../inputs/distributions.js";
import type { Inputs } from "../../../inputs/files.js";
import { ifPossible, programPath, shortPath, statOf } from "../../../inputs/paths.js";
import { shellLine } from "../../../report/text.js";
import type { Sources } from "../../../text/source.js";

export interface SetUp {
  /** The lines of a `requirements.txt`. */
  readonly requirements: readonly string[];
  /** The project's virtual environment, by its absolute path. */
  readonly environment: string | undefined;
  /** Commands that make the build folders, and fetch nothing. */
  readonly configure: readonly string[];
}

export const REQUIREMENTS = "requirements.txt";
const IMPORTED = /(?<=^\s*(?:import|from)\s+|^\s*import\s[\w\s.,]*,\s*)\w+/gm;
const PYTHON_SECONDS = 10;
/** The settings of a CMake cache that change what the compiler is told. */
const CMAKE_SETTINGS = /^(CMAKE_(?:BUILD_TYPE|C(?:XX)?_(?:FLAGS|STANDARD))):\w+=(.+)$/gm;
const COMPILERS: Readonly<Record<string, string>> = { c: "cc", cpp: "c++", rust: "rustc" };

/** The compilers that a build tool is likely to call for these inputs. */
export const compilersOf = ({ sources }: Inputs): string[] => [
  ...new Set(sources.flatMap(({ language = "" }) => COMPILERS[language] ?? [])),
];

function configuring(folder: string): string[] {
  const cache = ifPossible(() => fs.readFileSync(join(folder, "CMakeCache.txt"), "utf8"));
  if (cache === undefined) return [];
  const generator = /^CMAKE_GENERATOR:\w+=(?!Unix Makefiles)(.+)$/m.exec(cache)?.[1];
  const settings = Array.from(cache.matchAll(CMAKE_SETTINGS), ([, name, value]) => `-D${name}=${value}`);
  return [shellLine(["cmake", "-B", shortPath(folder), ...(generator ? ["-G", generator] : []), ...settings])];
}

/** Asks the Python that the command would start where its packages lie. */
async function installedFor(
  scratch: Scratch,
  [tool = ""]: readonly string[],
  environment: string | undefined,
): Promise<Distribution[]> {
  const choices = [
    /^python/.test(basename(tool)) ? tool : [],
    environment ? join(environment, "bin", "python") : [],
    "python3",
  ];
  const python = choices.flat().find(programPath);
  if (python === undefined) return [];
  const argv = [python, "-c", "import sys; print('\\n'.join(sys.path[1:]))"];
  const limits = { seconds: PYTHON_SECONDS, signal: new AbortController().signal };
  const { stdout } = await runTool(scratch, { argv, cwd: process.cwd(), root: "" }, limits);
  return distributionsIn(stdout.split("\n").filter((folder) => /-packages$/.test(folder)));
}

/** Makes what gives the set-up for a candidate. It needs the distributions that it imports, or that the command names. */
export async function setUpFor(
  scratch: Scratch,
  inputs: Inputs,
  words: readonly string[],
): Promise<(sources: Sources) => SetUp> {
  const { spared = [] } = inputs.layout;
  const isPython = ({ language }: Sources[number]): boolean => language === "python";
  const environment = spared.find((folder) => statOf(join(folder, "pyvenv.cfg")));
  const installed = inputs.sources.some(isPython) ? await installedFor(scratch, words, environment) : [];
  const configure = spared.flatMap(configuring);
  return (sources) => {
    const own = new Set(sources.flatMap(({ path }) => path.replace(/\.py$/, "").split("/")));
    const names = [
      ...sources.filter(isPython).flatMap(({ text }) => text.match(IMPORTED) ?? []),
      ...words.map((word) => basename(word)),
    ];
    const needed = names.flatMap((name) =>
      own.has(name) ? [] : (installed.find(({ modules }) => modules.includes(name)) ?? []),
    );
    return {
      requirements: [...new Set(needed.map(({ name, version }) => `${name}==${version}`))].sort(),
      environment,
      configure,
    };
  };
}

/** A Python that a command names by its whole path, which an active environment does not take the place of. */
const FIXED_PYTHON = /^\/\S*\/(?=python[\d.]* )/;

/** The commands, after the steps that set up for them. */
export function withSetUp({ requirements, environment, configure }: SetUp, commands: readonly string[]): string[] {
  const folder = shellLine([shortPath(environment ?? ".venv")]);
  const hasPython = environment !== undefined || requirements.length > 0;
  const isNew = hasPython && environment === undefined;
  const python = (isNew && commands.find((line) => FIXED_PYTHON.test(line))?.split(" ")[0]) || "python3";
  return [
    ...(hasPython ? [`${python} -m venv ${folder} && . ${folder}/bin/activate`] : []),
    ...(requirements.length > 0 ? [`pip install -r ${REQUIREMENTS}`] : []),
    ...configure,
    ...commands.map((line) => (isNew ? line.replace(FIXED_PYTHON, "") : line)),
  ];
}
