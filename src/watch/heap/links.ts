// Keeps the indexes in step with what objects hold. Every new object runs through here, so the code is made for each
// schema: each field and column then has inline caches of its own, and V8 has little to inline.
import type { Holders } from "./holders.js";
import type { FieldNeeds, Schema } from "./schema.js";
import { CONTAINERS, holdersColumn, isObject, KINDS, RELEASED, type Stamp, valueColumn } from "./stamp.js";

export interface Links {
  /** Stamps a plain array that has no stamp yet, and says whether it was one. */
  stampArray(object: object): boolean;
  addMember(value: unknown, collection: object): void;
  /** For each indexed field: puts a stamped object under the value that it now holds there. */
  readonly indexers: ReadonlyMap<string, (object: object, kinds: number) => void>;
  indexAll(object: object, kinds: number): void;
  /** Whether a stamped object is under the value of each indexed field. */
  isCurrent(object: object): boolean;
}

/** What the heap does for the rarer cases. */
export interface Linker {
  readonly containers: Holders;
  readonly holders: readonly Holders[];
  /** Follows an object that has no stamp, or has been released. */
  meet(object: object): void;
  /** A field no longer holds this object. */
  drop(object: object): void;
}

/** In a column of indexed values: none yet. */
export const NOTHING = Symbol("nothing");

const linking = (column: string, holders: string, meeting: string): string => `(value, holder) => {
  if (!isObject(value)) return ${holders}.addPrimitive(value, holder);
  if (!(${KINDS} in value)) { ${meeting} } else if (value.${KINDS} === ${RELEASED}) meet(value);
  const slot = value.${column};
  if (slot) return ${holders}.share(value, slot, holder);
  value.${column} = holder;
  if (slot === undefined) ${holders}.count(value);
}`;

/** A subclass's getter throws until the constructors above it have ended and its private field exists. */
const reading = (name: string): string => `let value; try { value = object[${JSON.stringify(name)}]; } catch {}`;

export function compileLinks(
  schema: Schema,
  fields: readonly (readonly [string, FieldNeeds])[],
  stamp: Stamp,
  linker: Linker,
): Links {
  const hasArrays = schema.extents.some(({ className }) => className === "Array" || className === "Object");
  // Most arrays need only the first columns, and nothing of theirs but their members has to be explored.
  const isLean = !hasArrays && fields.every(([, { ofAnyObject }]) => !ofAnyObject);
  const members = schema.members ? "for (let at = 0; at < value.length; at++) addMember(value[at], value);" : "";
  const meeting = isLean ? `if (stampArray(value)) { ${members} } else meet(value);` : "meet(value);";
  const indexers = fields.map(
    ([name, { ofAnyObject }], at) => `
    const holders${at} = holders[${at}], link${at} = ${linking(holdersColumn(name), `holders${at}`, meeting)};
    const index${at} = (object, kinds) => {
      ${ofAnyObject ? "" : "if (kinds === 0) return;"} ${reading(name)}
      const old = object.${valueColumn(name)};
      if (value === old) return;
      if (old !== NOTHING) { holders${at}.remove(old, object); if (isObject(old)) drop(old); }
      object.${valueColumn(name)} = value;
      link${at}(value, object);
    };`,
  );
  const checks = fields.map(
    ([name]) => `{ ${reading(name)} if (value !== object.${valueColumn(name)}) return false; }`,
  );
  const install: (...tools: unknown[]) => Links =
    stamp.compile(`({ containers, holders, meet, drop }, isObject, NOTHING) => {
    const stampArray = (array) => {
      if (!Array.isArray(array) || array.constructor !== Array) return false;
      new ${isLean ? "First" : "All"}(array).${KINDS} = 0;
      return true;
    };
    const addMember = ${linking(CONTAINERS, "containers", "meet(value);")};
    ${indexers.join("")}
    return {
      stampArray, addMember,
      indexers: new Map([${fields.map(([name], at) => `[${JSON.stringify(name)}, index${at}]`)}]),
      indexAll(object, kinds) { ${fields.map((_, at) => `index${at}(object, kinds);`).join(" ")} },
      isCurrent(object) { ${checks.join(" ")} return true; },
    };
  }`);
  return install(linker, isObject, NOTHING);
}
