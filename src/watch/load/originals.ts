import { type Edit, print } from "../../text/edit.js";
import { PROBES } from "../instrument/sites.js";

interface Rewriting {
  readonly original: string;
  readonly edit: Edit;
  readonly rewritten: string;
}

/** Leads from rewritten code back to its source. A function that is sent to a worker as text must not need the probes. */
export class Originals {
  readonly #files: Rewriting[] = [];

  /** Applies an edit, and remembers it. */
  rewrite(original: string, edit: Edit): string {
    const rewritten = print(original, edit);
    if (edit.length > 0) this.#files.push({ original, edit, rewritten });
    return rewritten;
  }

  /** The source of a function's text. The numbers of its sites make that text unique. */
  of(code: string): string {
    if (!code.includes(PROBES)) return code;
    for (const { original, edit, rewritten } of this.#files) {
      const start = rewritten.indexOf(code);
      if (start >= 0) return original.slice(offsetBefore(edit, start), offsetBefore(edit, start + code.length));
    }
    return code;
  }
}

/** Where an offset in the edited text was. One inside a splice's text goes to the end of what that replaced. */
function offsetBefore(edit: Edit, offset: number): number {
  let growth = 0;
  for (const { start, end, text } of edit) {
    if (offset <= start + growth) break;
    if (offset <= start + growth + text.length) return end;
    growth += text.length - (end - start);
  }
  return offset - growth;
}
