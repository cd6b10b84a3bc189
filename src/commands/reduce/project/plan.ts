// What the search needs to know of a project beyond its files.
import { readFileSync } from "node:fs";
import { join, normalize } from "node:path";
import { suggestionFor } from "../../../../grammars/derived/suggestions.js";
import { GRAMMARS } from "../../../../grammars/index.js";
import { argvOf, type TestSpec } from "../../../executors/process/test-spec.js";
import type { Inputs } from "../../../inputs/files.js";
import { isWithin, realPath } from "../../../inputs/paths.js";
import type { Plan } from "../../../search/strategies.js";

/** Names the packages that could parse what has no grammar, and says so if those that were given serve no input. */
export function grammarNotices({ sources, registry }: Inputs): string[] {
  const added = registry.filter((language) => !GRAMMARS.includes(language));
  const isIdle = added.length > 0 && !sources.some(({ language }) => added.some(({ name }) => name === language));
  const suggestions = sources.flatMap(({ path, language }) => (language ? [] : (suggestionFor(path) ?? [])));
  const claimed = added.flatMap(({ extensions }) => extensions).join(" ") || "no file type";
  return [
    ...(isIdle ? [`Warning: --grammar serves none of the inputs. It claims ${claimed}.`] : []),
    ...new Set(suggestions),
  ];
}

/** The inputs that the test names: a script in its text, or a command among its words. */
function entriesOf({ program, rival }: TestSpec, { sources, layout }: Inputs): string[] {
  const texts = [program, rival].flatMap((each) =>
    each?.kind === "script" ? readFileSync(each.path, "utf8") : each ? argvOf(each, []) : [],
  );
  const words = texts.flatMap((text) => text.match(/[\p{L}\p{N}_./+@-]+/gu) ?? []).map((word) => normalize(word));
  const names = new Set(words.map((word) => word.replace(/^\//, "")));
  const isNamed = (path: string): boolean => names.has(path) || names.has(join(layout.folder ?? "", path));
  const places = new Set(words.filter((word) => word.includes(".")).map(realPath));
  return sources.map(({ path }) => path).filter((path) => isNamed(path) || places.has(join(layout.base, path)));
}

/** Files move only within a folder that is the input as a whole, and never onto one of the `reserved` paths. */
export function projectPlan(
  call: TestSpec,
  inputs: Inputs,
  reserved: readonly string[],
): Pick<Plan, "entries" | "mayMoveTo"> {
  const { base, folder } = inputs.layout;
  if (inputs.sources.length < 2) return {};
  const mayMoveTo = (path: string): boolean => !reserved.some((other) => isWithin(other, join(base, path)));
  return { entries: entriesOf(call, inputs), mayMoveTo: folder === undefined ? undefined : mayMoveTo };
}
