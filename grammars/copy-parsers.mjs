// Copies each tree-sitter parser, its node types, its rules and its licence into dist/parsers.
// The grammar packages stay development dependencies: whole, they are nine times the size.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const PARSERS = [
  { name: "bash" },
  { name: "c" },
  { name: "cpp" },
  { name: "css" },
  { name: "go" },
  { name: "html" },
  { name: "java" },
  { name: "javascript" },
  { name: "json" },
  { name: "python" },
  { name: "rust" },
  { name: "toml", scope: "@tree-sitter-grammars/" },
  { name: "yaml", scope: "@tree-sitter-grammars/" },
  { name: "typescript", sources: "typescript/src" },
  { name: "tsx", from: "typescript", sources: "tsx/src" },
];

const require = createRequire(import.meta.url);
const target = join(dirname(require.resolve("#package")), "dist", "parsers");
mkdirSync(target, { recursive: true });
for (const { name, from = name, sources = "src", scope = "" } of PARSERS) {
  const home = dirname(require.resolve(`${scope}tree-sitter-${from}/package.json`));
  copyFileSync(join(home, `tree-sitter-${name}.wasm`), join(target, `${name}.wasm`));
  const copyCompact = (file, copy) =>
    writeFileSync(join(target, copy), JSON.stringify(JSON.parse(readFileSync(join(home, sources, file), "utf8"))));
  copyCompact("node-types.json", `${name}.json`);
  copyCompact("grammar.json", `${name}.rules.json`);
  copyFileSync(join(home, "LICENSE"), join(target, `${name}.LICENSE`));
}
