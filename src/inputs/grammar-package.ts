// Finds and loads the grammars of the tree-sitter packages that `--grammar` names.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { quote } from "shlex";
import { definitionOf, type PackagedGrammar, type QueryKind } from "../../grammars/derived/packages.js";
import { GRAMMARS, languageNamed, type Registry } from "../../grammars/index.js";
import { reasonOf, UserError } from "../report/errors.js";
import { statOf } from "./paths.js";

type Paths = string | readonly string[];

/** An entry of `grammars` in tree-sitter.json, or of `tree-sitter` in an older package.json. */
interface Entry extends Partial<Record<QueryKind, Paths>> {
  readonly path?: string;
  readonly "file-types"?: readonly string[] | null;
}

function readJson(path: string): Record<string, unknown> | undefined {
  try {
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8").replace(/^\ufeff/, "")) : undefined;
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

/** Some packages leave their manifest out, so their parsers are looked for where they usually lie. */
function entriesOf(folder: string): readonly Entry[] {
  const listed =
    readJson(join(folder, "tree-sitter.json"))?.grammars ?? readJson(join(folder, "package.json"))?.["tree-sitter"];
  if (Array.isArray(listed) && listed.length > 0) return listed;
  const inner = (path: string): string[] =>
    existsSync(join(folder, path)) ? readdirSync(join(folder, path)).map((name) => join(path, name)) : [];
  const own = (path: string): number => Number(basename(resolve(folder)).endsWith(basename(path)));
  return [".", ...[...inner("."), ...inner("grammars")].sort((a, b) => own(b) - own(a))]
    .filter((path) => existsSync(join(folder, path, "src/grammar.json")))
    .map((path) => ({ path }));
}

const buildAdvice = (folder: string): string => `cd ${quote(folder)} && npx tree-sitter-cli build --wasm`;

function grammarOf(entry: Entry, folder: string): PackagedGrammar | undefined {
  const home = join(folder, entry.path ?? ".");
  const [rules, nodeTypes] = [join(home, "src/grammar.json"), join(home, "src/node-types.json")];
  const name = readJson(rules)?.name;
  if (typeof name !== "string" || !readJson(nodeTypes))
    throw new UserError(
      `${home} lacks src/grammar.json or src/node-types.json. Make them there: npx tree-sitter-cli generate`,
    );
  const wasm = [folder, home].map((place) => join(place, `tree-sitter-${name}.wasm`)).find(existsSync);
  const queries = (kind: QueryKind): string[] =>
    [entry[kind] ?? `queries/${kind}.scm`]
      .flat()
      .map((path) => join(folder, path))
      .filter(existsSync)
      .map((path) => readFileSync(path, "utf8"));
  return wasm === undefined
    ? undefined
    : { name, fileTypes: entry["file-types"] ?? [], parser: { wasm, rules, nodeTypes }, queries };
}

function grammarsIn(folder: string): PackagedGrammar[] {
  if (!statOf(folder))
    throw new UserError(`--grammar ${folder}: no such folder. Install the package first, with npm install.`);
  const entries = statOf(folder)?.isDirectory() ? entriesOf(folder) : [];
  if (entries.length === 0)
    throw new UserError(
      `--grammar ${folder}: this is no tree-sitter package. Name the package's whole folder, with its tree-sitter.json.`,
    );
  const grammars = entries.flatMap((entry) => grammarOf(entry, folder) ?? []);
  if (grammars.length > 0) return grammars;
  const first = join(folder, entries[0]?.path ?? ".");
  throw new UserError(`--grammar ${folder}: the package has no .wasm parser. Build one: ${buildAdvice(first)}`);
}

/** The languages of some packages. They can embed each other, and those that are built in. */
export async function addedLanguages({
  grammar: folders = [],
}: {
  readonly grammar?: readonly string[];
}): Promise<Registry> {
  const added: Registry[number][] = [];
  for (const folder of folders) {
    for (const grammar of grammarsIn(folder)) {
      const definition = await definitionOf(grammar, (word) => languageNamed(word, [...added, ...GRAMMARS])).catch(
        (error) => {
          throw new UserError(
            `cannot load ${grammar.parser.wasm}: ${reasonOf(error) || "it is no parser of a version that can be read"}. ` +
              `Install the package's newest version, or build the parser anew: ${buildAdvice(folder)}`,
          );
        },
      );
      added.push(definition);
    }
  }
  return added;
}
