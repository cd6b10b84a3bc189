import { isUnlisted } from "../heap/collections.js";
import type { Extent, Schema } from "../heap/schema.js";
import { CONTAINERS, holdersColumn, isObject, KINDS, readIfStamped } from "../heap/stamp.js";
import type { Atom, Formula, Key, Path, Root } from "./formula.js";
import { alternativesOf, atomsOf, codeOf, gainsByLoss, isSymmetric, lenientRead } from "./formula.js";

export interface Variable extends Root {
  /** What the rule calls it. */
  readonly label: string;
  /** Without one, the formula says which collection the variable ranges over. */
  readonly extent: Extent | undefined;
  /** The collection of the rules file that it ranges over, if it does. */
  readonly collection: Root | undefined;
}

type Bound = ReadonlySet<Root>;
/** Writes the code that runs once these variables have values. */
type Continuation = (bound: Bound) => string;

interface Step {
  /** Steps that are likely to give fewer values come first. */
  readonly rank: number;
  readonly write: (next: Continuation) => string;
}

const quote = JSON.stringify;
const extentOf = (root: Root): Extent | undefined => (root as Variable).extent;
const isPoolable = (root: Root): boolean => (extentOf(root) ?? (root as Variable).collection) !== undefined;
const isKnown = ({ root }: Path, bound: Bound): boolean => !root.isVariable || bound.has(root);
export const isConstant = ({ root, fields }: Path): boolean => !root.isVariable && fields.length === 0;
export const isExtentMember = ({ root, fields }: Path): boolean => fields.length === 0 && extentOf(root) !== undefined;
/** A string has a length too, and no index leads back to a string. */
const mayEndInString = ({ fields }: Path): boolean => fields.at(-1) === "length";

/**
 * Compiles a query into listeners, one for each kind of update that can change its result. A listener walks the
 * indexes from the updated object back to a variable, and from there along the joins to the tuples that the update
 * can affect. Those go to `$query.consider`, which decides with the whole condition. For the valid-parent rule:
 *
 *     $heap.onWrite("parent", (m) => {
 *       for (const array of containersOf(m)) for (const n of holdersOf("children", array)) $query.consider([n, m]);
 *     });
 *
 * The result is the body of a function of `$heap`, `$query`, `$tools` and the roots that are not variables.
 * What the code needs indexed is added to `schema`.
 */
export function planQuery(variables: readonly Variable[], formula: Formula, schema: Schema): string {
  const alternatives = alternativesOf(formula);
  const atoms = atomsOf(formula);
  const names = variables.map(({ name }) => name).join(", ");
  /** Of two variables that can change places, only the first has listeners. They find the tuples of both. */
  const [twin, mirror] =
    variables
      .flatMap((b, at) => variables.slice(0, at).map((a) => [a, b] as const))
      .find(([a, b]) => a.extent && a.extent === b.extent && isSymmetric(formula, a, b)) ?? [];
  const mirrored = variables.map((each) => (each === twin ? mirror : each === mirror ? twin : each)?.name);
  const isMirrorsOwn = (...roots: Root[]): boolean => roots.includes(mirror as Root) && !roots.includes(twin as Root);
  const declarations: string[] = [];
  /** For each variable that has pools, their names by the code of their key. */
  const pools = new Map<Root, Map<string, string>>();
  /** The collections that are found through the index of members, by their code. */
  const mustBeListed = new Map<string, Root>();
  /** The names in the code whose values are sure to be followed, so that their columns can be read unchecked. */
  const followed = new Set([
    "$object",
    "$collection",
    ...variables.flatMap(({ name, extent }) => (extent ? name : [])),
  ]);
  let temporaries = 0;

  const passes = (tests: readonly Atom[]): string =>
    tests.length === 0
      ? "true"
      : test(
          tests.map(codeOf).join(" && "),
          tests.flatMap(({ paths }) => paths.map(({ root }) => root)),
        );

  /**
   * A call that says if a condition can hold. These tests only spare work, and some are taken out of their order,
   * so they let an error pass: the whole condition decides if it counts.
   */
  function test(code: string, roots: readonly Root[]): string {
    const given = variables.filter((variable) => roots.includes(variable)).map(({ name }) => name);
    const body = `$isBroken = false; try { return Boolean(${code}) && !$isBroken; } catch { return !$isBroken; }`;
    return `${declare(`(${given}) => { ${body} }`)}(${given})`;
  }

  const fresh = (): string => `$${temporaries++}`;

  /** Names a value that is made once, when the query is installed. */
  function declare(code: string): string {
    const name = fresh();
    declarations.push(`const ${name} = ${code};`);
    return name;
  }

  function loop(values: string, body: (value: string) => string): string {
    const [list, at, value] = [fresh(), fresh(), fresh()];
    return `for (let ${list} = ${values}, ${at} = 0; ${at} < ${list}.length; ${at}++) {
      const ${value} = ${list}[${at}];\n${body(value)}\n}`;
  }

  /** A loop over what holds a value in a field or, without one, as a member. For the usual single holder, it makes no list. */
  function holdersOf(field: string | undefined, value: string, body: (holder: string) => string): string {
    const [key, slot, list, at, holder] = [fresh(), fresh(), fresh(), fresh(), fresh()];
    const [index, column] =
      field === undefined
        ? ["$heap.containers", CONTAINERS]
        : [`$heap.holdersOf(${quote(field)})`, holdersColumn(field)];
    const checked = (): string =>
      `$isObject(${key}) ? ${readIfStamped(key, column)} : ${declare(index)}.slotOfPrimitive(${key})`;
    followed.add(holder);
    return `const ${key} = ${value}, ${slot} = ${followed.has(value) ? `${key}.${column}` : checked()};
      if (${slot}) for (let ${list} = ${slot} instanceof $Indirect && ${slot}.list(), ${at} = 0; ${at} < (${list} ? ${list}.length : 1); ${at}++) {
      const ${holder} = ${list} ? ${list}[${at}] : ${slot};\n${body(holder)}\n}`;
  }

  /** Finds the roots from which `path` leads to `value`. */
  function back(path: Path, value: string, maybePrimitive: boolean, bound: Bound, next: Continuation): string {
    const { root, fields } = path;
    const last = fields.at(-1);
    if (last !== undefined) {
      const shorter = { root, fields: fields.slice(0, -1) };
      schema.need(last, { indexed: true, withPrimitives: maybePrimitive });
      return holdersOf(last, value, (holder) => back(shorter, holder, false, bound, next));
    }
    if (isKnown(path, bound)) return `if ($same(${value}, ${root.name})) {\n${next(bound)}\n}`;
    const extent = extentOf(root);
    const kinds = followed.has(value) ? `${value}.${KINDS}` : `$isObject(${value}) && ${readIfStamped(value, KINDS)}`;
    const guard = extent ? `if (${kinds} & ${extent.bit}) ` : "";
    return `${guard}{\nconst ${root.name} = ${value};\n${next(new Set([...bound, root]))}\n}`;
  }

  /** The conditions of a variable that only its own listeners can change. */
  const ownTests = (variable: Root): Atom[][] =>
    alternatives.map((all) =>
      all.filter(
        ({ paths, memberships }) =>
          paths.some(({ root }) => root === variable) &&
          paths.every(({ root, fields }) => root === variable || (!root.isVariable && fields.length === 0)) &&
          memberships.every(({ collection, member }) => collection.root === variable || member.root === variable),
      ),
    );

  /**
   * The heap's index is quicker than a pool, but gives every followed object with a value, whether or not it passes
   * its own conditions. Those can be many where two fields are compared.
   */
  function wantsPool(from: Path, { root, fields }: Path): boolean {
    if (fields.length === 0) return false;
    if ((root as Variable).collection) return true;
    const isSelective = !isExtentMember(from) && ownTests(root).every((tests) => tests.length > 0);
    return extentOf(root) !== undefined && (isSelective || mayEndInString({ root, fields }));
  }

  function stepsOf({ join }: Atom, bound: Bound): Step[] {
    if (!join) return [];
    if (join.kind === "keys") return toEqualKeys(join.keys, bound);
    const [a, b] = join.kind === "equal" ? [join.left, join.right] : [join.collection, join.member];
    if (isKnown(a, bound) === isKnown(b, bound)) return [];
    const [from, to] = isKnown(a, bound) ? [a, b] : [b, a];
    // Finding objects by `n.kind === "leaf"` is no better than a pool.
    if (isConstant(from) && !isObject(from.root.value)) return [];
    if (join.kind === "equal") return toEquals(from, to, bound);
    return from === join.member ? toCollections(from, to, bound) : toMembers(from, to, bound);
  }

  function toEquals(from: Path, to: Path, bound: Bound): Step[] {
    const source = lenientRead(from);
    if (wantsPool(from, to))
      return [{ rank: 2, write: (next) => fromPool(to.root, lenientRead(to), source, bound, next) }];
    if (mayEndInString(to)) return [];
    const write: Step["write"] = (next) => {
      const value = fresh();
      return `const ${value} = ${source};\n${back(to, value, !isExtentMember(from), bound, next)}`;
    };
    return [{ rank: to.fields.length === 0 ? 0 : 2, write }];
  }

  function toEqualKeys(keys: readonly Key[], bound: Bound): Step[] {
    const [from, to] = [keys.find(({ root }) => bound.has(root)), keys.find(({ root }) => !bound.has(root))];
    if (!from || !to || !isPoolable(to.root)) return [];
    return [
      {
        rank: 2,
        write: (next) => fromPool(to.root, `$keyOf(() => ${to.code})`, `$keyOf(() => ${from.code})`, bound, next),
      },
    ];
  }

  /** No index knows what a string or a weak collection holds. Where one can turn up, pools make up for that. */
  const allowsUnlisted = (collection: Path, member: Path): boolean =>
    !isExtentMember(member) &&
    !isConstant(collection) &&
    [collection, member].every(({ root }) => !root.isVariable || isPoolable(root));

  function toCollections(member: Path, collection: Path, bound: Bound): Step[] {
    const write: Step["write"] = (next) => {
      schema.primitiveMembers ||= !isExtentMember(member);
      const indexed = holdersOf(undefined, lenientRead(member), (found) => back(collection, found, false, bound, next));
      if (allowsUnlisted(collection, member)) {
        return `${indexed}\n${fromPool(collection.root, `$isUnlisted(${lenientRead(collection)})`, "true", bound, next)}`;
      }
      mustBeListed.set(lenientRead(collection), collection.root);
      return indexed;
    };
    return [{ rank: 1, write }];
  }

  function toMembers(collection: Path, member: Path, bound: Bound): Step[] {
    if (mayEndInString(member) || (isConstant(collection) && isUnlisted(collection.root.value))) return [];
    const source = lenientRead(collection);
    const write: Step["write"] = (next) => {
      const listed = loop(`$collections.members(${source})`, (item) => back(member, item, true, bound, next));
      if (!allowsUnlisted(collection, member)) return listed;
      return `if ($isUnlisted(${source})) {\n${fromPool(member.root, "undefined", "", bound, next)}\n} else ${listed}`;
    };
    return [{ rank: collection.root.isVariable ? 3 : 4, write }];
  }

  /** A row that has stopped holding leaves by `reconsider`. A traced condition must run there, to have its reads noted. */
  const mayHold = (): string => (atoms.some(({ isTraced }) => isTraced) ? "true" : test(codeOf(formula), variables));

  function search(pending: readonly Atom[], bound: Bound): string {
    const free = variables.filter((variable) => !bound.has(variable));
    if (free.length === 0)
      return `if (${mayHold()}) { $query.consider([${names}]); ${twin ? `$query.consider([${mirrored}]);` : ""} }`;
    const ready = pending.filter(({ paths }) => paths.every((path) => isKnown(path, bound)));
    const rest = pending.filter((atom) => !ready.includes(atom));
    const [step] = rest
      .flatMap((atom) => stepsOf(atom, bound).map((step) => ({ ...step, atom })))
      .sort((a, b) => a.rank - b.rank);
    // What a step finds meets its own join.
    const left = rest.filter((atom) => atom !== step?.atom);
    const next: Continuation = (more) => search(left, more);
    const code = step
      ? step.write(next)
      : fromPool(free.find(({ extent }) => extent) as Variable, "undefined", "", bound, next);
    return `if (${passes(ready)}) {\n${code}\n}`;
  }

  function fromPool(root: Root, key: string, wanted: string, bound: Bound, next: Continuation): string {
    const own = pools.get(root) ?? new Map<string, string>();
    pools.set(root, own.set(key, own.get(key) ?? declare("new $Pool()")));
    return loop(`${own.get(key)}.at(${wanted})`, (item) => back({ root, fields: [] }, item, false, bound, next));
  }

  /** Brings the result up to date for the tuples that have these variables' values. */
  const update: Continuation = (bound) => {
    const seeds = [...bound] as Variable[];
    const last = seeds.at(-1);
    const rolesOf = (seed: Variable): Variable[] => (seed === twin && mirror ? [seed, mirror] : [seed]);
    const reconsider = (args: readonly unknown[]): string => `$query.reconsider(${args});`;
    return [
      ...seeds.flatMap((seed) => rolesOf(seed).map(({ name }) => `$repool${name}(${seed.name});`)),
      `if ($query.size > 0) { ${(last ? rolesOf(last).map((role) => [variables.indexOf(role), last.name]) : [[]]).map(reconsider).join(" ")} }`,
      ...(seeds.length === variables.length ? [[]] : alternatives).map((pending) => search(pending, bound)),
    ].join("\n");
  };

  const listeners = new Map<string, string>();
  const listen = (key: unknown, write: () => string): void => {
    if (!listeners.has(quote(key))) listeners.set(quote(key), write());
  };
  const keyOf = ({ root, fields }: Path): string[] => [root.name, ...fields];
  const none: Bound = new Set();

  const joins = variables.flatMap((variable) =>
    variable.extent && variable !== mirror
      ? `if ($kinds & ${variable.extent.bit}) ${declare(`(${variable.name}) => {\n${update(new Set([variable]))}\n}`)}($object);`
      : [],
  );
  listen("join", () => `$heap.onJoin(($object, $kinds) => {\n${joins.join("\n")}\n});`);
  for (const { root, fields } of atoms.flatMap(({ paths }) => paths)) {
    for (const [depth, field] of fields.entries()) {
      const owner = { root, fields: fields.slice(0, depth) };
      schema.need(field, { ofAnyObject: !isExtentMember(owner) });
      if (isMirrorsOwn(root)) continue;
      listen([...keyOf(owner), field], () => {
        const body = back(owner, "$object", false, none, update);
        return `$heap.onWrite(${quote(field)}, ($object) => {\n${body}\n});`;
      });
    }
  }
  for (const { collection, member } of atoms.flatMap(({ memberships }) => memberships)) {
    schema.members = true;
    if (isMirrorsOwn(collection.root, member.root)) continue;
    listen([keyOf(collection), keyOf(member)], () => {
      const body = back(collection, "$collection", false, none, (bound) =>
        back(member, "$member", true, bound, update),
      );
      return `$heap.onMember(($collection, $member, $hasLeft) => {\nif ($hasLeft && $ignoresLoss && $query.size === 0) return;\n${body}\n});`;
    });
  }
  // Extents start empty, but the rules' own collections may not.
  const first = variables.some(({ extent }) => extent) ? "" : update(none);
  const filling = variables.flatMap(({ name, collection }) =>
    collection ? loop(`$collections.members(${collection.name})`, (item) => `$repool${name}(${item});`) : [],
  );

  const repooling = variables.map((variable) => {
    const { name } = variable;
    const belongs = (): string => ownTests(variable).map(passes).join(" || ");
    const placings = Array.from(
      pools.get(variable) ?? [],
      ([key, pool]) => `${pool}.place(${name}, ${belongs()}, ${key});`,
    );
    const checks = [...mustBeListed]
      .filter(([, root]) => root === variable)
      .map(([code]) => `$collections.expectListed(${code});`);
    return `const $repool${name} = (${name}) => { ${[...placings, ...checks].join(" ")} };`;
  });

  return `const { $Pool, $Indirect, $isObject, $isUnlisted } = $tools, $collections = $heap.collections, $empty = [];
    const $same = (a, b) => a === b || (a !== a && b !== b);
    const $ignoresLoss = ${pools.size === 0 && !gainsByLoss(formula)};
    var $isBroken = false;
    const $broken = () => (($isBroken = true), $empty);
    // A key whose path breaks off equals none. Those that throw meet each other, and the whole condition decides.
    const $keyOf = (read) => {
      $isBroken = false;
      try { const key = read(); return $isBroken ? {} : key; } catch { return $isBroken ? {} : $empty; }
    };
    ${declarations.join("\n")}
    ${repooling.join("\n")}
    ${[...listeners.values()].join("\n")}
    return {
      start() { ${filling.join("\n")} ${first} },
      holds($values) {
        const ${variables.map(({ name }, index) => `${name} = $values[${index}]`).join(", ")};
        $isBroken = false;
        try { return Boolean(${codeOf(formula)}) && !$isBroken; } catch (error) { if ($isBroken) return false; throw error; }
      },
    };`;
}
