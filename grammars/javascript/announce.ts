// Shows a wrong program's fault where it happens, and not at the end of all that follows from it.
import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, type Node } from "../../src/syntax/tree.js";
import { editOf, insert } from "../../src/text/edit.js";
import { holds } from "../../src/text/spans.js";
import { retainersOf, topStatementsOf } from "../shared/retained.js";
import { directivesEnd, functionBodies } from "./functions.js";

const PRINTER = /^(?:console\.log|print)$/;

const calleeOf = (statement: Node, draft: Draft): string =>
  statement.type === "expression_statement" ? draft.textOf(child(statement.children[0], "function")) : "";

/**
 * `function f() { a++; } f(); print(g(a));` → `function f() { print(0); a++; } f();`
 * Where a tool drops or repeats a call, that shows without the code that leads from the call to the output.
 */
export const announceCalls: Pass = {
  name: "announce-calls",
  on: "root",
  chance: 0.3,
  effect: "rewritten",
  isUrgent: true,
  offers: (_, draft) => {
    const prints = topStatementsOf(draft).filter((statement) => PRINTER.test(calleeOf(statement, draft)));
    const [first] = prints;
    if (!first) return [];
    const frees = retainersOf(draft).reduce((sum, mention) => sum + (holds(prints, mention) ? mention.size : 0), 0);
    if (frees === 0) return [];
    const announcements = functionBodies(draft)
      .filter((body) => !holds(prints, body))
      .map((body) => {
        const after = directivesEnd(body);
        return insert(after ?? body.start + 1, `${after ? "\n" : ""}${calleeOf(first, draft)}(0);`);
      });
    return announcements.length > 0 ? [{ edit: editOf([...pruning(prints, draft), ...announcements]), frees }] : [];
  },
};
