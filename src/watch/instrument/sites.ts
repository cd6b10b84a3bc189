/** The global through which rewritten code reaches the probes. */
export const PROBES = "__coppice";

export interface Place {
  readonly file: string;
  readonly line: number;
}

/** A rewritten place in the source. Probes are told its index in the list of all sites. */
export interface Site extends Place {
  /** The fields that are written there, or the name of the function that is called or defined. */
  readonly names: readonly string[];
  /** For a call, the callee as it is written. */
  readonly callee?: string;
  readonly isStrict?: boolean;
  /** For a call, whether no code runs between finding its receiver and the call itself. */
  readonly isQuiet?: boolean;
  /** Whether rules have attached code to it. */
  readonly isAdvised?: boolean;
}

/** Calls or updates that a rule has chosen. What is left out matches everything. */
export class Point {
  constructor(
    readonly kind: "call" | "update",
    readonly name: string | undefined,
    /** The end of a path, in whole parts. */
    readonly file: string | undefined,
    readonly line: number | undefined,
  ) {}

  isAt({ file, line }: Place): boolean {
    const isInFile =
      this.file === undefined || `/${file.replaceAll("\\", "/")}`.endsWith(`/${this.file.replace(/^\.?\//, "")}`);
    return isInFile && (this.line ?? line) === line;
  }

  isFor(kind: Point["kind"], name: PropertyKey | undefined): boolean {
    return kind === this.kind && (this.name === undefined || this.name === name);
  }

  matches(kind: Point["kind"], name: PropertyKey | undefined, place: Place): boolean {
    return this.isFor(kind, name) && this.isAt(place);
  }

  toString(): string {
    const place = [this.file && ` in ${this.file}`, this.line && ` on line ${this.line}`].filter(Boolean).join("");
    return `${this.kind}${this.name === undefined ? "" : ` of ${this.name}`}${place}`;
  }
}
