// Puppeteer leaves some of its promises open for ever when a browser dies or stalls, so no wait on one goes unbounded.
import { duration } from "../../report/text.js";

/** Settles as the work does, but fails once the time is up or a signal aborts. The work is then left behind. */
export function bounded<Result>(
  work: Promise<Result>,
  milliseconds: number,
  ...signals: AbortSignal[]
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const late = (): void => reject(new Error(`no answer in ${duration(milliseconds / 1000)}`));
    const stop = (): void => reject(signals.find(({ aborted }) => aborted)?.reason);
    const timer = setTimeout(late, milliseconds).unref();
    if (signals.some(({ aborted }) => aborted)) stop();
    for (const signal of signals) signal.addEventListener("abort", stop);
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      for (const signal of signals) signal.removeEventListener("abort", stop);
    });
  });
}
