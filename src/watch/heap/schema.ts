import { UserError } from "../../report/errors.js";

/** All the instances of the classes of one name, or all the object literals that have some keys. */
export class Extent {
  constructor(
    readonly bit: number,
    readonly className: string | undefined,
    readonly keys: readonly string[],
  ) {}

  toString(): string {
    return this.className ?? `{ ${this.keys.join(", ")} }`;
  }
}

export interface FieldNeeds {
  /** False if the field is read only from the members of extents. */
  ofAnyObject: boolean;
  /** Whether queries go on through the field's value, or find objects by it. */
  indexed: boolean;
  withPrimitives: boolean;
}

/** An object's extents are bits of a small integer, whose top bit says that it is being constructed. */
const MAX_EXTENTS = 29;
export const UNDER_CONSTRUCTION = 1 << MAX_EXTENTS;

/** What the queries read. It decides what the heap indexes, and which updates the program must tell of. */
export class Schema {
  readonly extents: Extent[] = [];
  readonly fields = new Map<string, FieldNeeds>();
  /** Whether some query tests what a collection holds. */
  members = false;
  primitiveMembers = false;
  /** Whether some condition's reads are known only as it runs. */
  everything = false;

  get collections(): boolean {
    return this.members || this.everything || this.fields.has("length") || this.fields.has("size");
  }

  extent(className: string | undefined, keys: readonly string[] = []): Extent {
    const extent = new Extent(1 << this.extents.length, className, keys);
    const known = this.extents.find((other) => String(other) === String(extent));
    if (known) return known;
    if (this.extents.length === MAX_EXTENTS) throw new UserError(`rules can name at most ${MAX_EXTENTS} extents`);
    this.extents.push(extent);
    return extent;
  }

  /** The bits of the extents that a literal with these keys is in. */
  literalKinds(has: (key: string) => boolean): number {
    return this.extents.reduce((kinds, { bit, keys }) => (keys.length > 0 && keys.every(has) ? kinds | bit : kinds), 0);
  }

  kindsOfLiteral(literal: object): number {
    return this.literalKinds((key) => key in literal);
  }

  need(name: string, needs: Partial<FieldNeeds>): void {
    const field = this.fields.get(name) ?? { ofAnyObject: false, indexed: false, withPrimitives: false };
    field.ofAnyObject ||= needs.ofAnyObject ?? false;
    field.indexed ||= needs.indexed ?? false;
    field.withPrimitives ||= needs.withPrimitives ?? false;
    this.fields.set(name, field);
  }
}
