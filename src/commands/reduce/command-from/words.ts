import * as fs from "node:fs";
import { split } from "shlex";
import { reasonOf, UserError } from "../../../report/errors.js";

const OPERATOR = /^(?:&&|\|\|?|;|\d?[<>].*)$/;

/** A file's text, whatever editor saved it. */
export function readText(path: string): string {
  try {
    const bytes = fs.readFileSync(path);
    const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
    return text.replaceAll("\r\n", "\n");
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

/** The words of one command, as a shell splits them. Nothing is expanded. `where` names the line in an error. */
export function wordsOf(line: string, where: string): string[] {
  // A shell takes these escapes off between double quotes too, and shlex does not.
  const plain = line.replace(/\\(.)/g, (pair, mark) => ("$`".includes(mark) ? mark : pair));
  let words: string[];
  try {
    words = split(plain);
  } catch {
    throw new UserError(`${where} has a quote that is never closed`);
  }
  const operator = words.find((word) => OPERATOR.test(word));
  if (operator === undefined) return words;
  throw new UserError(
    `${where} is more than one plain command: it holds "${operator}". Give the compiler's own call after --`,
  );
}
