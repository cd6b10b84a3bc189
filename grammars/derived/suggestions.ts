import { extname } from "node:path";

/** Packages on npm that ship a parser as WebAssembly, with the extensions that each serves. */
const PACKAGES: Readonly<Record<string, string>> = {
  "tree-sitter-c-sharp": "cs",
  "tree-sitter-elixir": "ex exs",
  "tree-sitter-haskell": "hs",
  "tree-sitter-julia": "jl",
  "tree-sitter-ocaml": "ml",
  "tree-sitter-php": "php",
  "tree-sitter-ruby": "rb rake",
  "tree-sitter-scala": "scala sbt",
  "@tree-sitter-grammars/tree-sitter-kotlin": "kt kts",
  "@tree-sitter-grammars/tree-sitter-lua": "lua",
  "@tree-sitter-grammars/tree-sitter-zig": "zig",
};

/** What to tell the user of a file that a package could parse. */
export function suggestionFor(path: string): string | undefined {
  const extension = extname(path).toLowerCase();
  const name = Object.keys(PACKAGES).find((key) => PACKAGES[key]?.split(" ").includes(extension.slice(1)));
  return (
    name &&
    `${extension} files are cut by lines. To cut them by tree: npm install --ignore-scripts ${name}, and give --grammar node_modules/${name}`
  );
}
