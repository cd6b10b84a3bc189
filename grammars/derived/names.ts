// Names and scopes, from a package's tags.scm and locals.scm.
import type { Bind } from "../../src/syntax/grammar.js";
import { viewOf } from "../../src/syntax/parse.js";
import type { Binder, Scope } from "../../src/syntax/scopes.js";
import { closest, type Node } from "../../src/syntax/tree.js";
import type { FindMatches, Match } from "../../src/syntax/tree-sitter.js";
import { contains, type Span } from "../../src/text/spans.js";
import { withAlternatives } from "../shared/members.js";

type Capture = Match["captures"][number];

const keyOf = ({ start, end }: Span): string => `${start} ${end}`;
const isName = ({ type }: Node): boolean =>
  /identifier$|^(?:constant|variable|constructor|alias)$|(?:^|_)name$/.test(type);

/** A tag's definition is seen everywhere, and a local's in its scope. Any other name is a use. */
export const bindByQueries =
  (queries: readonly FindMatches[]): Bind =>
  ({ roots, text, resolve }) => {
    const view = viewOf(text);
    const [scopes, locals, tags] = [new Set<string>(), new Set<string>(), new Map<string, Capture>()];
    for (const { captures } of roots.flatMap((root) => queries.flatMap((find) => find(view, root)))) {
      const definition = captures.find(({ name }) => name.startsWith("definition."));
      for (const capture of captures) {
        if (/^(?:local\.)?scope/.test(capture.name)) scopes.add(`${keyOf(capture)} ${capture.type}`);
        else if (capture.name.startsWith("local.definition")) locals.add(keyOf(capture));
        else if (capture.name === "name" && definition) tags.set(keyOf(capture), definition);
      }
    }
    const meet = (node: Node, scope: Scope, binder: Binder): void => {
      const [name, tag] = [text.slice(node.start, node.end), tags.get(keyOf(node))];
      if (tag) {
        const whole = closest(node.parent, (outer) => contains(outer, tag));
        binder.declare(binder.global, name, tag.name.replace("definition.", "tagged "), { name: node, whole });
      } else if (locals.has(keyOf(node))) binder.declare(scope, name, "local", { name: node, whole: undefined });
      else if (isName(node)) binder.use(scope, name, "local", node);
    };
    return resolve({ opensScope: (node) => scopes.has(`${keyOf(node)} ${node.type}`), meet }).map(withAlternatives);
  };
