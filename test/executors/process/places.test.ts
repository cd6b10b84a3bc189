import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { openFolders } from "../../../src/executors/process/folder-executor.js";
import { ROOT } from "../../../src/executors/process/launch.js";
import { Scratch } from "../../../src/executors/process/scratch.js";
import { scratch } from "../../support/cli.js";

const INPUTS = ["a/b/one", "a/b/two", "a/c/three", "a/four", "d/five"];
const OTHERS = ["a/b/other", "d/other", "other"];
const MOVED = ["a/moved", "e/moved"];
const FOLDERS = ["a", "a/b", "a/c", "d"];
const MISCHIEF = ["true", "rm -r a", "echo x >>other; echo x >d/new", "mv d f; mkdir d", "rm -r ./*"];

const step = fc.record({
  files: fc.subarray([...INPUTS, ...MOVED]),
  hides: fc.subarray(FOLDERS),
  text: fc.constantFrom("x", "y"),
  mischief: fc.constantFrom(...MISCHIEF),
});

test.each(["", "off"])(
  "a run finds its candidate and the user's other files, whatever came before (confinement: %j)",
  async (way) => {
    vi.stubEnv("COPPICE_CONFINEMENT", way);
    const { dir, list } = scratch(Object.fromEntries([...INPUTS, ...OTHERS].map((path) => [path, "mine\n"])));
    const [before, temporary] = [list(), new Scratch()];
    onTestFinished(() => temporary.close().finally(vi.unstubAllEnvs));
    const project = { cwd: dir, folders: [dir], hidden: INPUTS.map((path) => join(dir, path)), named: [], outputs: [] };
    const folders = openFolders({ project, parcels: [], around: [], writable: [] }, { scratch: temporary });
    const isUnder = (folder, path) => `${dirname(path)}/`.startsWith(`${folder}/`);

    for (const { files, hides, text, mischief } of fc.sample(step, { seed: 1, numRuns: 150 })) {
      const dropped = hides.filter((folder) => !files.some((path) => isUnder(folder, path)));
      const request = {
        files: files.map((path) => ({ path: join(dir, path), bytes: Buffer.from(`${text}\n`) })),
        dropped: dropped.map((path) => join(dir, path)),
        launch: { argv: ["sh", "-c", `grep -r . | sort; ${mischief}`], cwd: ROOT + dir, root: ROOT },
        limits: { seconds: 100 },
      };
      const shown = OTHERS.filter((path) => !dropped.some((folder) => isUnder(folder, path)));
      const expected = [...files.map((path) => `${path}:${text}`), ...shown.map((path) => `${path}:mine`)];
      const { stdout } = await folders.run(request, new AbortController().signal);
      expect(stdout.trim().split("\n").sort()).toEqual(expected.sort());
    }
    expect(list()).toEqual(before);
  },
);
