// Chooses what of the user's files a command finds around the candidate. They are copies, so that what the command
// writes never reaches the real ones; only what is too large to copy is linked.
import * as fs from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { isWithin, namesIn, statOf } from "../../inputs/paths.js";
import { onDisk } from "../../text/file-names.js";
import type { Plan } from "./folders.js";

export interface Surroundings {
  readonly plan: Plan;
  /** The copied files that the words name. */
  readonly named: readonly string[];
  /** What is linked, or left out, for its size. */
  readonly tooLarge: readonly string[];
}

const MOST_COPIES = 2000;
const MOST_BYTES = 64 * 2 ** 20;
/** How much of a file is searched for paths that lead out of its folder. */
const SEARCHED_BYTES = 2 ** 20;
/** What tools look for in each folder above their own. */
const INHERITED = ["node_modules", "package.json", "tsconfig.json"];

function ancestorsOf(path: string): string[] {
  return dirname(path) === path ? [] : [...ancestorsOf(dirname(path)), dirname(path)];
}

function readableNamesIn(folder: string): string[] {
  try {
    return namesIn(folder);
  } catch {
    return []; // The command could not list it either.
  }
}

/** What might be a relative path in a word: all of it, a part of a list or a shell command, or the rest of `-Ipath`. */
function pathsIn(word: string): string[] {
  const parts = [word, ...word.split(/[\s=,:;@<>|&()'"]+/)];
  return parts
    .flatMap((part) => [part, part.replace(/^-(?:isystem|iquote|include|\w)/, "")])
    .filter((part) => /^[^/]/.test(part));
}

/** Where `#include "../x.h"` or `require("../lib")` in a file leads. */
function pathsOutOf(file: string): string[] {
  const stat = statOf(file);
  if (!stat?.isFile() || stat.size > SEARCHED_BYTES) return [];
  const paths = fs.readFileSync(onDisk(file), "latin1").match(/(?<=["'\s])\.\.\/[\w./@+-]*\w/g) ?? [];
  return paths.map((path) => resolve(dirname(file), path)).flatMap((path) => [path, dirname(path)]);
}

/**
 * Plans the copy of the current folder, of the inputs' folders, and of whatever the command's `words` name.
 * `inputs` are the absolute paths that candidates take, and `ignored` tells Coppice's own files.
 */
export function surroundingsOf(
  words: readonly string[],
  inputs: readonly string[],
  ignored: (path: string) => boolean,
): Surroundings {
  const plan = new Map<string, "folder" | "copy" | "link">();
  const tooLarge: string[] = [];
  const taken = new Set(inputs);
  const inputTypes = new Set(inputs.map((path) => extname(path)));
  const inputStems = new Set(["a", ...inputs.map((path) => basename(path, extname(path)))]);
  let [copies, bytes] = [0, 0];

  const reach = (path: string): void => {
    for (const folder of ancestorsOf(path)) plan.set(folder, "folder");
  };
  const isFree = (path: string): boolean => !plan.has(path) && !taken.has(path) && !ignored(path);

  const mentioned = [...new Set(words.flatMap(pathsIn))].map((path) => resolve(path));
  const named = [...mentioned, ...[...inputs, ...mentioned].flatMap(pathsOutOf)].filter(
    (path) => !["/dev", "/proc", "/sys"].some((system) => isWithin(system, path) && !isWithin(system, process.cwd())),
  );
  const queue = new Set([process.cwd(), ...inputs.map((path) => dirname(path))]);
  for (const folder of queue) reach(join(folder, "any"));
  for (const path of named) {
    const packages = /^.*?\/node_modules(?=\/|$)/.exec(path)?.[0];
    if (packages && !plan.has(packages) && statOf(packages)) {
      reach(packages);
      plan.set(packages, "link");
    }
    if (packages && plan.get(packages) === "link") continue;
    const stat = statOf(path);
    // A path that is not there yet may be an output, which needs its folder.
    if (statOf(dirname(path))?.isDirectory()) reach(path);
    if (stat?.isFile() && isFree(path)) plan.set(path, "copy");
    if (stat) queue.add(stat.isDirectory() ? path : dirname(path));
  }
  for (const folder of queue) reach(join(folder, "any"));
  const essential = new Set(plan.keys());
  for (const folder of essential)
    if (isWithin(process.cwd(), folder) && plan.get(folder) === "folder") queue.add(folder);

  for (const folder of queue) {
    const names = readableNamesIn(folder).filter((name) => !ignored(join(folder, name)));
    if (!essential.has(folder) && copies + names.length > MOST_COPIES) {
      plan.set(folder, "link");
      tooLarge.push(folder);
      continue;
    }
    plan.set(folder, "folder");
    // The input's like come last: in a fuzzer's folder there are thousands, and none is needed.
    const rank = (name: string): number => Number(inputTypes.has(extname(name)));
    for (const name of names.sort((a, b) => rank(a) - rank(b))) {
      const path = join(folder, name);
      const stat = isFree(path) ? statOf(path) : undefined;
      if (stat?.isDirectory()) {
        if (name === "node_modules") plan.set(path, "link");
        else if (!name.startsWith(".")) queue.add(path);
        copies++;
      } else if (stat?.isFile() && copies < MOST_COPIES && bytes + stat.size <= MOST_BYTES) {
        plan.set(path, "copy");
        [copies, bytes] = [copies + 1, bytes + stat.size];
      } else if (stat?.isFile()) {
        const mayBeWritten = inputStems.has(basename(name, extname(name)));
        if (!mayBeWritten && copies++ < 2 * MOST_COPIES) plan.set(path, "link");
        tooLarge.push(path);
      }
    }
  }

  for (const path of [...essential].flatMap((folder) => INHERITED.map((name) => join(folder, name)))) {
    const stat = isFree(path) ? statOf(path) : undefined;
    if (stat) plan.set(path, stat.isDirectory() ? "link" : "copy");
  }
  return { plan, named: mentioned.filter((path) => plan.get(path) === "copy"), tooLarge };
}
