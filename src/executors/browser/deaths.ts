// How a browser's process ended. In a build without symbols, that is all that tells one crash from another.
import type { ChildProcess } from "node:child_process";
import { constants } from "node:os";

/** Firefox tells of a tab's crash only on standard error. It ends tabs itself with the signals 9 and 15. */
const FIREFOX_TAB_CRASH = /process \d+ exited on signal (?!9|15)(\d+)/;
/** A status of `wait` has the signal in these bits, and the exit code in the next byte. */
const SIGNAL_BITS = 0x7f;

const signalName = (number: number): string =>
  Object.entries(constants.signals).find(([, own]) => own === number)?.[0] ?? `signal ${number}`;

/** For the status that Chromium gives of a tab's process. */
export const endByStatus = (status: number): string =>
  status & SIGNAL_BITS ? signalName(status & SIGNAL_BITS) : `exit code ${status >> 8}`;

export function endOfFirefoxTab(stderr: string): string | undefined {
  const [, number] = FIREFOX_TAB_CRASH.exec(stderr) ?? [];
  return number && signalName(Number(number));
}

export const endOfProcess = (child: ChildProcess | null): string | undefined =>
  child?.signalCode ?? (typeof child?.exitCode === "number" ? `exit code ${child.exitCode}` : undefined);
