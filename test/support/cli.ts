import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const MAIN = fileURLToPath(new URL("../../dist/src/cli/main.js", import.meta.url));

/** Whether a program is on the PATH. Use with `test.skipIf(!has("gcc"))`. */
export const has = (program: string) =>
  (process.env.PATH ?? "").split(delimiter).some((folder) => fs.existsSync(join(folder, program)));

/** Waits for a condition. The test's own timeout bounds the wait. */
export async function until(condition: () => unknown) {
  while (!condition()) await sleep(10);
}

/**
 * A scratch folder with these files in it, removed when the test ends. A file that starts with `#!` is executable.
 * The built command runs there with a `TMPDIR` of its own (`tmp`), and `$NOTES` names a folder for scripts to write in.
 * Root may give the id of another `user`, who then owns the files and makes the calls. A call that outlives its test
 * gives `atEnd`, which takes each step of cleaning up.
 */
export function scratch(
  files: Record<string, string | Uint8Array> = {},
  { user = undefined, env: usual = {}, atEnd = onTestFinished } = {},
) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "coppice-test-")));
  const [dir, tmp, notes] = [join(root, "work"), join(root, "tmp"), join(root, "notes")];
  for (const folder of [dir, tmp, notes]) fs.mkdirSync(folder);
  atEnd(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

  const path = (name: string) => join(dir, name);
  const write = (name: string, content: string | Uint8Array) => {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    const mode = typeof content === "string" && content.startsWith("#!") ? 0o755 : 0o644;
    fs.writeFileSync(path(name), content, { mode });
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  /** Starts `coppice` without waiting for it. */
  const start = (args: readonly string[], env: Record<string, string> = {}) => {
    if (user !== undefined) execFileSync("chown", ["-hR", `--from=0:0`, `${user}:${user}`, root]);
    const child = spawn(process.execPath, [MAIN, ...args], {
      cwd: dir,
      uid: user,
      gid: user,
      env: {
        ...process.env,
        NODE_EXTRA_CA_CERTS: undefined,
        TMPDIR: tmp,
        NOTES: notes,
        COPPICE_WRITABLE: notes,
        ...usual,
        ...env,
      },
      stdio: ["ignore", "pipe", "pipe"],
    });
    atEnd(() => void child.kill());
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const ended = new Promise<{ status: number | string | null; stdout: string; stderr: string }>((resolve) =>
      child.on("close", (status, signal) => resolve({ status: status ?? signal, ...output })),
    );
    return { child, output, ended };
  };

  return {
    root,
    dir,
    tmp,
    notes,
    path,
    write,
    start,
    /** Runs `coppice` to its end. */
    run: (args: readonly string[], env: Record<string, string> = {}) => start(args, env).ended,
    read: (name: string, encoding: BufferEncoding = "utf8") => fs.readFileSync(path(name), encoding),
    exists: (name: string) => fs.existsSync(path(name)),
    /** Everything under a folder, sorted. */
    list: (name = ".") => (fs.readdirSync(path(name), { recursive: true }) as string[]).sort(),
    /** What scripts wrote to `$NOTES/name`. */
    note: (name: string) => (fs.existsSync(join(notes, name)) ? fs.readFileSync(join(notes, name), "utf8") : ""),
  };
}
