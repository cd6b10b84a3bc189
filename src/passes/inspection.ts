// What a language says of how tools find undefined behaviour in its programs.
import type { Draft } from "../syntax/draft.js";
import type { Edit } from "../text/edit.js";
import type { Source, Sources } from "../text/source.js";

/** One way to build a program so that its flaws show, as warnings or when it runs. */
export interface Inspector {
  /** For a person: the compiler, and what it looks for. */
  readonly name: string;
  /** The compiler and its options. The user's flags and the files follow. */
  readonly argv: readonly string[];
  /** Further options, which depend on what a candidate holds. */
  readonly optionsFor?: ((units: Sources) => readonly string[]) | undefined;
  /** Only the build has something to tell. */
  readonly isStatic?: boolean;
  /** It may report a flaw in a sound program, so a report on the input is no news. */
  readonly mayErr?: boolean;
}

/** The statements that end a program unless some value is a constant. */
export interface SelfChecks {
  /** Prints each such value instead. `failures` are the statements that ended the program. */
  readonly printed: (draft: Draft) => { readonly edit: Edit; readonly failures: readonly string[] } | undefined;
  /** The ways to make a print a check again, given what a right build prints. */
  readonly restored: (draft: Draft, failures: readonly string[], output: string) => Edit[];
}

export interface Inspection {
  /** Matches the names of the language's compilers. */
  readonly compiler: RegExp;
  /** Whether a file is one that a compiler is given. */
  readonly isUnit: (path: string) => boolean;
  /** The words of a compiler's call that change what the program means, and those that name what it is linked with. */
  readonly flagsIn: (words: readonly string[]) => { readonly flags: string[]; readonly libraries: string[] };
  /** The words that give a compiler the files. The path "-" stands for standard input. */
  readonly operands: (units: readonly Pick<Source, "path" | "language">[]) => string[];
  /** A program that does nothing, with which an inspector is tried. */
  readonly sample: string;
  /**
   * For each check that the files need, the inspectors that can make it, the best first. `installed` gives the programs
   * whose names match, the newest first.
   */
  readonly inspectors: (
    units: Sources,
    flags: readonly string[],
    installed: (name: RegExp) => readonly string[],
  ) => readonly (readonly Inspector[])[];
  /** The kind of each warning in a compiler's output. */
  readonly warningsIn: (output: string) => string[];
  /** The kinds of flaw that an inspector would find, and that show in the tree already. */
  readonly flawsIn?: (draft: Draft) => readonly string[];
  /** The library's functions that passes bring in with their headers, which no tree shows to declare them. */
  readonly broughtIn?: readonly string[];
  readonly selfChecks?: SelfChecks;
}
