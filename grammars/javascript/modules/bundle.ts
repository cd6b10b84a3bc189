import type { Draft } from "../../../src/syntax/draft.js";
import type { Binding } from "../../../src/syntax/names.js";
import { child, type Node } from "../../../src/syntax/tree.js";
import { replace, type Splice } from "../../../src/text/edit.js";
import { type Namer, namerFor, ownPlacesOf, topLevelOf } from "../../modules/clashes.js";
import type { Module, Project } from "../../modules/project.js";
import { substitute } from "../../shared/expressions.js";
import {
  assignedExportOf,
  type Hop,
  interfaceOf,
  isImportOrExport,
  memberOf,
  NAMESPACE,
  namesOf,
  routeOf,
} from "./interface.js";

export interface Member {
  readonly name: string;
  readonly value: string;
}

/** The modules that become one, and the names that things have there. */
export class Bundle {
  readonly members: ReadonlySet<Module>;
  /** The imports between members, which go. Each is by its local binding, with what that stands for. */
  readonly #links = new Map<Binding, readonly [Module, string]>();
  readonly #names = new Map<Binding | Module | Node, string>();
  readonly #namer: Namer;

  constructor(
    modules: readonly Module[],
    readonly host: Module,
    readonly project: Project,
    readonly draft: Draft,
  ) {
    this.members = new Set([host, ...modules]);
    this.#namer = namerFor([...this.members], draft);
    for (const module of this.members) {
      for (const { local, name, source } of interfaceOf(module, project).imported) {
        const [binding, target] = [draft.names.of(local), this.memberAt(source)];
        if (binding && target) this.#links.set(binding, [target, name]);
      }
    }
    // Under its own name, what is imported under another could be hidden by a local of the importer.
    const captured = new Set(
      [...this.#links].flatMap(([{ name, home }, [target, asked]]) => {
        const origin = draft.names.of(this.#originOf(target, asked).export?.local);
        const isHidden =
          origin &&
          origin.name !== name &&
          draft
            .textOf(home)
            .split(/[^\w$]+/)
            .filter((word) => word === origin.name).length > 1;
        return isHidden && origin.home !== host.root ? origin : [];
      }),
    );
    for (const binding of topLevelOf([...this.members], draft).filter((each) => !this.#links.has(each))) {
      const name = captured.has(binding) ? this.#namer.fresh() : this.#namer.claim(binding.name);
      this.#names.set(binding, binding.home === host.root ? binding.name : name);
    }
  }

  memberAt(source: Node | undefined): Module | undefined {
    const target = this.project.targetOf(source);
    return target && this.members.has(target) ? target : undefined;
  }

  /** The last member on a name's route. */
  #originOf(module: Module, name: string): Hop {
    const route = routeOf(module, name, this.project);
    const outside = route.findIndex((hop) => !this.members.has(hop.module));
    return route.at(outside < 0 ? -1 : outside - 1) as Hop;
  }

  /** The variable that holds a module's namespace, or the value of an export that has no name. */
  variableFor(holder: Module | Node): string {
    if (holder === this.host && !this.host.root.children.some(isImportOrExport)) return "module.exports";
    const assigned = "source" in holder ? this.draft.names.of(assignedExportOf(holder)) : undefined;
    if (assigned) return this.#names.get(assigned) ?? assigned.name;
    if (!this.#names.has(holder)) this.#names.set(holder, this.#namer.fresh());
    return this.#names.get(holder) as string;
  }

  /** The expression for what a member exports under a name. */
  valueOf(module: Module, asked: string): string {
    const { module: origin, name, export: own } = this.#originOf(module, asked);
    if (own) return this.#names.get(this.draft.names.of(own.local) ?? own.whole) ?? this.variableFor(own.whole);
    // CommonJS that was compiled from an ES module says so, and keeps its default export in a property.
    const isWhole = name === NAMESPACE || (name === "default" && !origin.source.text.includes("__esModule"));
    return this.variableFor(origin) + (isWhole ? "" : `.${name}`);
  }

  /** Gives each name at the top of a member its spelling in the bundle. */
  renames(): Splice[] {
    const renamed = (place: Node, name: string): Splice => {
      const isBare =
        place.field === "name" && place.parent?.type.endsWith("port_specifier") && !child(place.parent, "alias");
      if (!isBare) return substitute(place, name, this.draft);
      const old = this.draft.textOf(place);
      return replace(place, place.parent?.type === "import_specifier" ? `${old} as ${name}` : `${name} as ${old}`);
    };
    const own = topLevelOf([...this.members], this.draft).flatMap((binding) => {
      const name = this.#names.get(binding) ?? binding.name;
      return name === binding.name ? [] : ownPlacesOf(binding).map((place) => renamed(place, name));
    });
    const imported = [...this.#links].flatMap(([{ uses, name: local }, [target, name]]) =>
      uses.flatMap((use) => {
        const member = name === NAMESPACE ? memberOf(use) : undefined;
        if (member) return replace(use.parent as Node, this.valueOf(target, this.draft.textOf(member)));
        return this.valueOf(target, name) === local ? [] : renamed(use, this.valueOf(target, name));
      }),
    );
    return [...own, ...imported];
  }

  /** The names in an ES module's namespace, each with its expression, if anything has asked for the namespace. */
  namespaceOf(module: Module): Member[] | undefined {
    if (!this.#names.has(module) || !module.root.children.some(isImportOrExport)) return undefined;
    return namesOf(module, this.project).map((name) => ({ name, value: this.valueOf(module, name) }));
  }

  isAskedFor(holder: Module | Node): boolean {
    return this.#names.has(holder);
  }
}
