// Watches the `expect` that a test failed at.
import { sameAs } from "../../../failures/page.js";
import type { VisitOptions } from "../scene.js";
import type { Watcher } from "../watcher.js";
import type { TestPlayer } from "./player.js";
import { expectMessage } from "./received.js";
import type { Expectation } from "./steps.js";

/**
 * It has failed only once its own time is up, since a page may still come right. A candidate that receives another
 * value than the original is given up as soon as the visit's wait is over.
 */
export async function watchExpect(
  player: TestPlayer,
  expectation: Expectation,
  watcher: Watcher,
  { wait, until }: VisitOptions,
): Promise<void> {
  const started = performance.now();
  const isWanted = (message: string): boolean =>
    !until || sameAs(until)({ kind: "expect", message, delay: 0, printing: false });
  let last: { readonly message: string; readonly since: number } | undefined;
  while (!last || performance.now() - started < (isWanted(last.message) ? expectation.timeout : wait)) {
    const since = performance.now();
    let received: string | undefined;
    await watcher.attempt(async () => {
      received = await player.look(expectation);
    });
    if (received === undefined) return;
    const message = expectMessage(expectation, received);
    if (message !== last?.message) last = { message, since };
  }
  watcher.note("expect", last.message, { time: last.since });
}
