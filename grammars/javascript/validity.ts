// What makes JavaScript invalid, beyond what its tree shows.
import { createRequire } from "node:module";
import type * as Acorn from "acorn";
import { viewOf } from "../../src/syntax/parse.js";
import type { Source } from "../../src/text/source.js";

/** The names that engines, browsers and TypeScript's own library declare, and that rewrites may bring in. */
export const BUILT_INS =
  /^(?:arguments|globalThis|NaN|Infinity|Object|Array|String|Number|Boolean|Symbol|BigInt|Function|Math|JSON|Date|RegExp|Promise|(?:Weak)?(?:Map|Set)|(?:Type|Range)?Error|(?:Big)?(?:Int|Uint|Float)\d+Array|console|Response|Headers|Event|URL|fetch|document|setTimeout|queueMicrotask|Reflect|Proxy)$/;

const require = createRequire(import.meta.url);

/** Nothing, if an engine would refuse the text. */
export function parsedAs(sourceType: "commonjs" | "module", text: string): Acorn.Program | undefined {
  // It is loaded only here, since most calls never need it.
  const { parse }: typeof Acorn = require("acorn");
  try {
    return parse(text, { ecmaVersion: "latest", sourceType });
  } catch {
    return undefined;
  }
}

/** tree-sitter lets much through that an engine refuses, such as a name that is declared twice, or `1 = 2`. */
export function flawsIn({ path, text }: Source): string[] {
  const view = viewOf(text);
  const isValid = (!path.endsWith(".mjs") && parsedAs("commonjs", view)) || parsedAs("module", view);
  return isValid ? [] : ["early error"];
}
