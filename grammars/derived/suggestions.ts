import { extname } from "node:path";

/** Packages on npm, with the extensions that each serves. Those of the second group leave their parser to be built. */
const PACKAGES: Readonly<Record<string, string>> = {
  "tree-sitter-c-sharp": "cs",
  "tree-sitter-cuda": "cu cuh",
  "tree-sitter-elixir": "ex exs",
  "tree-sitter-fsharp": "fs fsx",
  "tree-sitter-groovy": "groovy gradle",
  "tree-sitter-haskell": "hs",
  "tree-sitter-julia": "jl",
  "tree-sitter-make": "mk",
  "tree-sitter-objc": "m",
  "tree-sitter-ocaml": "ml",
  "tree-sitter-php": "php",
  "tree-sitter-powershell": "ps1 psm1",
  "tree-sitter-ruby": "rb rake",
  "tree-sitter-scala": "scala sbt",
  "tree-sitter-solidity": "sol",
  "@davisvaughan/tree-sitter-r": "r",
  "@tree-sitter-grammars/tree-sitter-kotlin": "kt kts",
  "@tree-sitter-grammars/tree-sitter-lua": "lua",
  "@tree-sitter-grammars/tree-sitter-zig": "zig",

  "tree-sitter-commonlisp": "lisp",
  "tree-sitter-glsl": "glsl vert frag",
  "tree-sitter-perl": "pl pm",
  "tree-sitter-scss": "scss",
  "tree-sitter-swift": "swift",
  "@derekstride/tree-sitter-sql": "sql",
};

/** The file types of a grammar whose package does not say. */
export const usualFileTypes = (grammar: string): string[] =>
  Object.entries(PACKAGES).flatMap(([name, types]) =>
    name.endsWith(`tree-sitter-${grammar}`) ? types.split(" ") : [],
  );

/** What to tell the user of a file that a package could parse. */
export function suggestionFor(path: string): string | undefined {
  const extension = extname(path).toLowerCase();
  const name = Object.keys(PACKAGES).find((key) => PACKAGES[key]?.split(" ").includes(extension.slice(1)));
  return (
    name &&
    `${extension} files are cut by lines. To cut them by tree: npm install --ignore-scripts ${name}, and give --grammar node_modules/${name}`
  );
}
