import { type Figures, type PassProfile, statusLine } from "./figures.js";
import { liveView } from "./live-view.js";
import { say, terminalSafe } from "./text.js";
import { type WorkerFigures, workersLine } from "./workers.js";

const FRAME_MS = 100;
/** In a log, a line at most this often while the size falls, and at least this often while it does not. */
const LINE_MS = { soonest: 1000, latest: 30_000, stage: 5000 };

const IS_LIVE = process.stderr.isTTY && process.env.TERM !== "dumb";
// A terminal that nobody has sized, as under `script` or `docker -t`, says that it has no room at all.
if (IS_LIVE && !(process.stderr.columns && process.stderr.rows))
  Object.assign(process.stderr, { columns: 80, rows: 24 });
const screen = IS_LIVE ? (await import("log-update")).createLogUpdate(process.stderr, { showCursor: true }) : undefined;

/** Counts runs and gains, and shows them: as a live view on a terminal, and otherwise as plain lines. */
export class Progress {
  unit = "byte";
  runs = 0;
  preprocessedSize: number | undefined;
  workers: { figures(): WorkerFigures[] } | undefined;
  /** What a call with several stages is at. */
  private stage: (() => string) | undefined;
  private pass = "";
  private preview: (() => string) | undefined;
  private readonly startedAt = performance.now();
  private readonly curve: [number, number][] = [];
  private readonly passes = new Map<string, PassProfile>();
  private logged = { at: this.startedAt, points: 0 };
  private readonly timer = setInterval(() => this.show(), FRAME_MS).unref();

  /** `doingOf` says in words what the runs of a pass try. */
  constructor(private readonly doingOf: (pass: string) => string) {}

  private profile(pass: string): PassProfile {
    const profile = this.passes.get(pass) ?? { runs: 0, kept: 0, gained: 0 };
    this.passes.set(pass, profile);
    return profile;
  }

  /** Starts a stage, with a curve of its own. */
  begin(stage: () => string): void {
    [this.stage, this.preprocessedSize, this.curve.length] = [stage, undefined, 0];
    this.logged = { ...this.logged, points: 0 };
  }

  started(pass: string): void {
    this.runs++;
    this.pass = pass;
    this.profile(pass).runs++;
  }

  gained(pass: string, amount: number): void {
    this.profile(pass).gained += amount;
  }

  kept(pass: string, gain: number): void {
    this.profile(pass).kept++;
    this.gained(pass, gain);
  }

  reached(size: number, preview: (() => string) | undefined): void {
    this.curve.push([this.runs, size]);
    this.preview = preview;
  }

  figures(): Figures {
    const { unit, runs, curve, preprocessedSize } = this;
    const seconds = (performance.now() - this.startedAt) / 1000;
    return {
      unit,
      runs,
      seconds,
      curve,
      preprocessedSize,
      passes: Object.fromEntries(this.passes),
      workers: this.workers?.figures(),
    };
  }

  private show(): void {
    const [hasCurve, stage] = [this.curve.length > 0, this.stage?.()];
    const figures = this.figures();
    const workers = figures.workers?.length ? workersLine(figures.workers) : undefined;
    if (!hasCurve && stage === undefined && !(screen && workers)) return;
    const line = [stage, hasCurve && statusLine(figures), hasCurve && this.doingOf(this.pass)]
      .filter(Boolean)
      .join(": ");
    if (screen) {
      const plain = terminalSafe([line, workers].filter(Boolean).join("\n"));
      screen(hasCurve ? liveView(line, figures, this.preview, process.stderr) : plain);
      return;
    }
    const wait = !hasCurve ? LINE_MS.stage : this.curve.length > this.logged.points ? LINE_MS.soonest : LINE_MS.latest;
    if (performance.now() - this.logged.at < wait) return;
    this.logged = { at: performance.now(), points: this.curve.length };
    say(workers ? `${line}. ${workers}` : line);
  }

  say(text: string): void {
    screen?.clear();
    say(text);
  }

  close(): void {
    clearInterval(this.timer);
    screen?.clear();
  }
}
