// Proves a result in an empty folder, against only the packages that it names. They are copied from the project's own, and
// laid out as npm would, so nothing is fetched.
import * as fs from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { writeFile } from "../../../executors/process/copying.js";
import { runTool } from "../../../executors/process/process.js";
import { argvOf, type Runner } from "../../../executors/process/test-spec.js";
import { relocate } from "../../../executors/process/words.js";
import type { Site } from "../../../executors/site.js";
import type { Run } from "../../../failures/run.js";
import type { Layout } from "../../../inputs/files.js";
import { commandsOf, dependenciesOf, PACKAGES, type Package, pinOf } from "../../../inputs/packages.js";
import { linkStatOf, namesIn, statOf } from "../../../inputs/paths.js";
import { FIRST_RUN_SECONDS } from "../../../oracles/subject.js";
import { onDisk } from "../../../text/file-names.js";
import type { OutputFile } from "../../../text/source.js";
import { isWorkspace } from "./needs.js";
import { type Reproduction, VENDOR, vendoredIn } from "./result.js";

function link(path: string, target: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  if (!linkStatOf(path)) fs.symlinkSync(relative(dirname(path), target), path);
}

/** Each package goes to the top, unless another release has its name there. Then it goes under the one that wants it. */
function install(folder: string, packages: readonly Package[]): void {
  const placed = new Map<string, string>();
  const queue = packages.map((each) => ({ each, wanter: folder }));
  for (const { each, wanter } of queue) {
    const foundFrom = (at: string): string | undefined =>
      placed.get(join(at, PACKAGES, each.name)) ?? (at === folder ? undefined : foundFrom(dirname(at)));
    const found = foundFrom(wanter);
    if (found === each.root) continue;
    const home = join(found === undefined ? folder : wanter, PACKAGES);
    const place = join(home, each.name);
    const filter = (path: string): boolean => path !== join(each.root, PACKAGES);
    fs.cpSync(each.root, place, {
      recursive: true,
      verbatimSymlinks: true,
      filter,
      mode: fs.constants.COPYFILE_FICLONE,
    });
    placed.set(place, each.root);
    for (const [name, path] of commandsOf({ ...each, root: place })) {
      // An install makes these executable. pnpm need not have.
      if (statOf(path)?.isFile()) fs.chmodSync(path, 0o755);
      link(join(home, ".bin", name), path);
    }
    queue.push(...dependenciesOf(each).map((other) => ({ each: other, wanter: place })));
  }
}

function layOut(folder: string, files: readonly OutputFile[], { sources, needs, top, setUp }: Reproduction): void {
  for (const file of files) {
    fs.mkdirSync(onDisk(dirname(join(folder, file.path))), { recursive: true });
    writeFile(join(folder, file.path), file);
  }
  install(
    folder,
    needs.filter((each) => !isWorkspace(each, top) && pinOf(each) !== undefined),
  );
  for (const { name, root } of needs.filter((each) => isWorkspace(each, top)))
    link(join(folder, PACKAGES, name), join(folder, relative(top, root)));
  // A virtual environment holds its own path, so it is lent whole.
  if (setUp.environment) link(join(folder, relative(top, setUp.environment)), setUp.environment);
  for (const { name } of vendoredIn(sources))
    fs.cpSync(join(folder, VENDOR, name), join(folder, PACKAGES, name), { recursive: true });
}

/** Runs a program in a folder that holds the result and its packages, and tells of it as if that were the project. */
export const proofRunner =
  <Candidate>(site: Site, files: readonly OutputFile[], project: Reproduction, layout: Layout): Runner<Candidate> =>
  async (_, program, limits) => {
    const folder = join(site.scratch.newPath("proof"), basename(project.top));
    layOut(folder, files, project);
    const given = new Set(namesIn(folder));
    const argv =
      program.kind === "command"
        ? relocate(program.argv, layout, (input) => [relative(".", input) || "."])
        : argvOf(program);
    // The user's own PATH may lead into the project's packages.
    const PATH = process.env.PATH?.replaceAll(join(project.top, PACKAGES), join(folder, PACKAGES));
    const start = (words: readonly string[], seconds: number): Promise<Run> =>
      runTool(
        site.scratch,
        { argv: words, cwd: folder, root: "", env: { ...program.env, PATH }, own: [folder] },
        { ...limits, seconds },
        site.writable,
      );
    // If that fails, so does the command, and it says what it lacks.
    for (const line of project.setUp.configure) await start(["/bin/sh", "-c", line], FIRST_RUN_SECONDS);
    // A build that was incremental in the project starts from nothing there.
    const run = await start(
      argv,
      layout.spared?.some((path) => basename(path) !== PACKAGES) ? FIRST_RUN_SECONDS : limits.seconds,
    );
    const [stdout = "", stderr = ""] = [run.stdout, run.stderr].map((text) =>
      text.replaceAll(folder, () => project.top),
    );
    const written = namesIn(folder)
      .filter((name) => !given.has(name))
      .map((name) => join(project.top, name));
    return { ...run, stdout, stderr, written };
  };
