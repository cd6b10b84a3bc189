import type { LanguageDefinition } from "../src/passes/definition.js";

export const JSON_GRAMMAR: LanguageDefinition = {
  name: "json",
  extensions: [".json", ".jsonc", ".webmanifest"],
  parser: "json",
  atoms: ["string"],
  prose: ["string_content"],
  opaque: /(?<!\\)".*?(?<!\\)(?:\\\\)*"/,
  // A file holds one value.
  isOptional: ({ parent }) => (parent?.type === "document" ? parent.children.length > 1 : undefined),
  spacing: (left) => (left.type === "," || left.type === ":" ? " " : left.type === "comment" ? undefined : ""),
};
