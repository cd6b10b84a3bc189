// Follows names from module to module.
import type { Binding } from "../../../src/syntax/names.js";
import type { Node } from "../../../src/syntax/tree.js";
import { type Module, type Project, textIn } from "../../modules/project.js";
import { type Export, interfaceOf, memberOf, NAMESPACE, namesOf, routeOf } from "./interface.js";

/** A place that needs what a module exports under some name. */
type Need = readonly [place: Node, module: Module, name: string];

/** Of a namespace, each `a.b` needs one name. Any other use needs all. */
function needsOfNamespace(uses: readonly Node[], target: Module, project: Project): Need[] {
  return uses.flatMap((use): Need[] => {
    const member = memberOf(use);
    return (member ? [textIn(project, member)] : namesOf(target, project)).map((name) => [use, target, name]);
  });
}

function needsOf(module: Module, project: Project, declared: ReadonlyMap<Node, Binding>): Need[] {
  const { imported, exported } = interfaceOf(module, project);
  const asked = (place: Node, source: Node | undefined, name: string, uses: readonly Node[]): Need[] => {
    const target = project.targetOf(source);
    if (!target) return [];
    return name === NAMESPACE ? needsOfNamespace(uses, target, project) : [[place, target, name]];
  };
  const calls = project.importsOf(module).filter(({ node }) => node.field !== "source");
  return [
    ...imported.flatMap(({ local, source, name }) => asked(local, source, name, declared.get(local)?.uses ?? [])),
    ...[...exported.values()].flatMap(({ whole, source, name = "" }) => asked(whole, source, name, [whole])),
    ...calls.flatMap(({ node, target }) => needsOfNamespace([node], target, project)),
  ];
}

/**
 * Gives each export its uses in other modules. A declaration that is imported is of the kind "export", which no rewrite
 * touches until its modules are one. An export that declares nothing gets a binding of its own, so that it can go unused.
 */
export function linked(bindings: readonly Binding[], project: Project): Binding[] {
  const declared = new Map<Node, Binding>();
  for (const binding of bindings)
    if (binding.home?.type === "program") for (const { name } of binding.declarations) declared.set(name, binding);
  const bindingOf = ({ local }: Export): Binding | undefined => local && declared.get(local);
  const users = new Map<Binding | Node, Node[]>();
  for (const module of project.modules) {
    const { exported, stars } = interfaceOf(module, project);
    for (const whole of stars) users.set(whole, []);
    for (const each of exported.values()) if (!bindingOf(each)) users.set(each.whole, []);
  }
  for (const [place, module, name] of project.modules.flatMap((each) => needsOf(each, project, declared))) {
    for (const hop of routeOf(module, name, project)) {
      const key = hop.export && (bindingOf(hop.export) ?? hop.export.whole);
      // A copy, since the place may have a binding of its own.
      if (key && !users.get(key)?.push({ ...place })) users.set(key, [{ ...place }]);
    }
  }
  const forwards = [...users].flatMap(([key, uses]): Binding[] => {
    if ("declarations" in key) return [];
    const name = { ...key, end: key.start + 1, children: [] };
    return [{ name: "", kind: "export", keepsName: true, declarations: [{ name, whole: key }], uses }];
  });
  const settled = (binding: Binding): Binding => {
    const [uses, first] = [users.get(binding), binding.declarations[0]?.name];
    if (uses) return { ...binding, kind: "export", keepsName: true, uses: [...binding.uses, ...uses] };
    const isShared = binding.kind === "import" && first?.field === "name";
    return isShared ? { ...binding, keepsName: true } : binding;
  };
  return [...bindings.map(settled), ...forwards];
}
