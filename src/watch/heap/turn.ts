import { setImmediate, setTimeout } from "node:timers";

/** The standard streams count as active resources, though they keep no program running. */
const STREAMS = ["PipeWrap", "TTYWrap"];

/** A loop that is winding down can still fire a timer or two. One that fires this many is waiting for a stream. */
const LAST_ROUNDS = 4;

/** Turns that follow each other within this many milliseconds end together, as each end has a cost of its own. */
const BUSY_MS = 10;
/** So many turns end one by one in any case. */
const FIRST_TURNS = 100;

/** The program may put a fake clock in its place. */
const { now } = Date;

let tasks: (() => void)[] = [];
let [turns, lastEnd] = [0, 0];

/** Runs a task once this turn of the event loop is over, without keeping the program running for it. */
export function atTurnEnd(task: () => void): void {
  if (tasks.push(task) > 1) return;
  const isBusy = ++turns > FIRST_TURNS && now() - lastEnd < BUSY_MS;
  // Which of the two comes first depends on the loop's phase.
  if (!isBusy) setImmediate(endTurnUnlessExiting).unref();
  setTimeout(endTurnUnlessExiting, isBusy ? BUSY_MS : 0).unref();
}

/** Letting go of a million objects takes time, which a program that is about to exit need not spend. */
function endTurnUnlessExiting(rounds = 0): void {
  if (tasks.length === 0) return;
  const goesOn =
    rounds === LAST_ROUNDS || process.getActiveResourcesInfo().some((resource) => !STREAMS.includes(resource));
  if (goesOn) endTurn();
  else setTimeout(endTurnUnlessExiting, 1, rounds + 1).unref();
}

function endTurn(): void {
  // This also runs the tasks that tasks add.
  for (const task of tasks) task();
  [tasks, lastEnd] = [[], now()];
}
