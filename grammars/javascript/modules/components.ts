// Links a component's markup to the names of its script.
import type { Binding } from "../../../src/syntax/names.js";
import { contains } from "../../../src/text/spans.js";
import { mentionsIn } from "../../html/components.js";
import type { Project } from "../../modules/project.js";

/** A name that the markup uses is as good as exported: it keeps its spelling, and no rewrite takes its declaration away. */
export function withMarkupUses(bindings: readonly Binding[], { modules, text }: Project): readonly Binding[] {
  const components = modules.flatMap(({ root, document }) =>
    document ? { root, mentions: mentionsIn(document, text) } : [],
  );
  if (components.length === 0) return bindings;
  return bindings.map((binding) => {
    const name = binding.declarations[0]?.name;
    const isAtTop = binding.kind !== "property" && (binding.home?.type === "program" || !binding.home?.parent);
    const places = name && isAtTop && components.find(({ root }) => contains(root, name))?.mentions.get(binding.name);
    if (!places) return binding;
    const uses = [...binding.uses, ...places.map((place) => ({ ...place }))];
    return { ...binding, kind: binding.kind === "import" ? "import" : "export", keepsName: true, uses };
  });
}
