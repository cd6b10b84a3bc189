import * as fs from "node:fs";
import { EXIT, reasonOf, UserError } from "./errors.js";

export const unwritableOutput = (error: unknown): UserError =>
  new UserError(`cannot write to standard output: ${reasonOf(error)}`, EXIT.cannotGoOn);

/** Writes to standard output. Node's stream would not notice that a file took only a part of the text. */
export function printOut(text: string): void {
  try {
    if (fs.fstatSync(process.stdout.fd).isFile()) fs.writeFileSync(process.stdout.fd, text);
    else process.stdout.write(text);
  } catch (error) {
    throw unwritableOutput(error);
  }
}
