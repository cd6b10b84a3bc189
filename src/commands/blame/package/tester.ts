// Runs the user's command with one release after another in the installed one's place.
import { CHECKS, Stopped } from "../../../engine/engine.js";
import { fileRunner } from "../../../executors/process/file-runner.js";
import { remove } from "../../../executors/process/remove.js";
import type { Runner, TestSpec } from "../../../executors/process/test-spec.js";
import type { Run } from "../../../failures/run.js";
import { type Signature, sameFailure, signatureOf, succeeded } from "../../../failures/signature.js";
import { PACKAGES, type Package } from "../../../inputs/packages.js";
import { outermost } from "../../../inputs/paths.js";
import type { Lab } from "../../../oracles/lab.js";
import { learnTest } from "../../../oracles/process.js";
import { complaintOf, patiently } from "../judging.js";
import { emptiedProject, type Layer, layerOf } from "./layer.js";
import type { Tried } from "./range.js";
import { install } from "./registry.js";

export interface Case {
  readonly call: TestSpec;
  readonly installed: Package;
  /** The name in the registry, which an alias hides. */
  readonly name: string;
  readonly version: string;
}

const AS_INSTALLED: Layer = { files: [], hides: [] };

const failureIn = (run: Run): Signature | undefined => signatureOf(run, { names: [], moves: () => true });

/** Learns the failure, and gives what tries a release. */
export async function releaseTester(
  lab: Lab,
  { call, installed, name }: Case,
): Promise<(release: string) => Promise<Tried>> {
  const { engine, site } = lab;
  // In a workspace, the package lies above the current folder.
  const roots = outermost([process.cwd(), installed.root.slice(0, installed.root.indexOf(`/${PACKAGES}/`))]);
  const layout = { base: process.cwd(), roots, paths: [], folder: "" };
  const runners = new WeakMap<Layer, ReturnType<typeof fileRunner>>();
  const lastRuns = new WeakMap<Layer, Run>();
  const run: Runner<Layer> = async (layer, program, limits) => {
    // A runner hides what any of its earlier candidates had, and a file of one release may be a folder in the next.
    const runFiles = runners.get(layer) ?? fileRunner(site, layout, call);
    runners.set(layer, runFiles);
    const result = await runFiles(layer.files, { ...program, hides: layer.hides }, limits);
    lastRuns.set(layer, result);
    return result;
  };
  // Each release has the failure at another line.
  const test = await learnTest(lab, { call, original: AS_INSTALLED, run, isTool: true, what: "the project" });

  /**
   * A crash hides what would go wrong after it, such as a fault in the project's settings. The installed release shows
   * that once the sources are empty. It got as far as the bug in spite of it, so a release that says only that is sound.
   */
  const askHidden = (): Promise<Signature | undefined> =>
    engine.once("hidden failure", async () => {
      const limits = { seconds: test.seconds, memory: call.maxMemory };
      const seen = failureIn(
        await engine.run((signal) => run(emptiedProject(), call.program, { ...limits, signal }), CHECKS),
      );
      return seen?.isCrash || seen?.isBare || seen?.lines.length === 0 ? undefined : seen;
    });
  let hidden: Promise<Signature | undefined> | undefined;

  async function judge(layer: Layer): Promise<Tried> {
    const outcome = await engine.run((signal) => test.oracle(layer, signal), "releases");
    const last = lastRuns.get(layer) as Run;
    // `--match` takes any other failure for a pass.
    if (outcome === "shows" || (outcome === "gone" && succeeded(last))) return { outcome };
    const [seen, remark] = [call.rival ? undefined : failureIn(last), complaintOf(last)];
    if (!seen || seen.isCrash) return { outcome: "unknown", remark };
    hidden ??= askHidden();
    const known = await hidden;
    return known && sameFailure(known, seen)
      ? { outcome: "gone", remark: `it has only an error that the bug hides, ${remark}` }
      : { outcome: "unknown", remark };
  }

  return (release) =>
    engine.once(`release ${release}`, async () => {
      // An install is of no use without the run that follows it.
      if (!engine.hasRunsLeft) throw new Stopped("max-runs");
      const folder = site.scratch.newPath("release");
      try {
        const root = await install(site.scratch, folder, name, release, engine.signal);
        if (typeof root !== "string")
          return { outcome: "unknown", remark: `it cannot be installed (${complaintOf(root)})` };
        const layer = layerOf(installed, root);
        return await patiently(engine, () => judge(layer));
      } finally {
        remove(folder);
      }
    });
}
