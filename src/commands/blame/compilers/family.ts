// What a family of compilers says of its switches and its passes.
import type { Outcome } from "../../../search/search.js";
import type { Invocation, Setting } from "../invocation.js";

/** A compiler with the flags under which it shows the bug, and the means to try it. All words are shell code. */
export interface Bench {
  readonly invocation: Invocation;
  readonly setting: Setting;
  /** What the compiler printed, if the bug is that it crashes. */
  readonly crash: string | undefined;
  /** Runs the test with more flags. */
  readonly outcomeWith: (extra: readonly string[]) => Promise<Outcome>;
  /** Runs a shell line in the place of the command that fails. `text` is in the file that `TEXT_FILE` names. */
  readonly outcomeOf: (line: string, text?: string) => Promise<Outcome>;
  /** What a shell line prints that compiles the input. */
  readonly outputOf: (line: string) => Promise<string>;
  /** What a shell line prints that only asks a tool about itself. That is no run. */
  readonly ask: (line: string) => Promise<string>;
}

export const TEXT_VARIABLE = "COPPICE_TEXT";
export const TEXT_FILE = `"$${TEXT_VARIABLE}"`;

export interface Culprit {
  readonly name: string;
  /** Which of the pass's runs it is, in words. */
  readonly where: string;
  /** For LLVM: its number under `-opt-bisect-limit`, and the file that it miscompiles. */
  readonly step?: { readonly number: number; readonly unit: string; readonly isInBackEnd: boolean };
}

/** The pass, or why none can be named. */
export type Finding = { readonly culprit: Culprit } | { readonly culprit?: undefined; readonly reason: string };

/** How a compiler that is built on LLVM is told what to do. */
export interface Frontend {
  /** The flags that skip each optional pass after this many. With -1, none is skipped. */
  readonly limit: (passes: number) => readonly string[];
  /** The flags that compile one unit as the command does, to a file of no use. */
  readonly compiling: (bench: Bench) => readonly string[];
  /** The flags that write the IR after the optimiser to a file. */
  readonly emitting: (bench: Bench, path: string) => readonly string[];
  /** Shell code that prints the compiler's version of LLVM. */
  readonly llvmVersion: (tool: string) => string;
  /** Shell code that prints where the compiler would have one of LLVM's programs. */
  readonly ownProgram: (tool: string, name: string) => string;
  /**
   * How code that `llc` makes takes a unit's place in the command: the options of `llc`, the steps that follow it, and the
   * words that stand for the unit. Each file's path starts with `stem`.
   */
  readonly standIn: (stem: string) => {
    readonly options: string;
    readonly steps: readonly string[];
    readonly words: string;
  };
}

/** A compiler's ids on Compiler Explorer: that of a release, and that of the latest build. */
export type ExplorerIds = (version: readonly number[], isCpp: boolean) => readonly [release: string, latest: string];

export interface Family {
  readonly name: string;
  /** Matches what its compilers print for `--version`. */
  readonly banner: RegExp;
  /** The name of its programs, less a target before it and a version after it. */
  readonly program: (tool: string) => string;
  /** Folders besides those of the PATH in which its compilers are installed. */
  readonly homes?: () => readonly string[];
  /** The flag for a level of optimisation. */
  readonly level: (number: number) => string;
  /** The switches that each turn off something that is on. */
  readonly switches: (bench: Bench) => Promise<readonly string[]>;
  readonly blame: (bench: Bench) => Promise<Finding>;
  /** Those of the switches that turn a pass off. */
  readonly switchesFor: (bench: Bench, culprit: Culprit) => Promise<readonly string[]>;
  /** All that `switchesFor` can give, where those are few. */
  readonly passSwitches?: readonly string[];
  readonly frontend?: Frontend;
  /** The test suite's format. */
  readonly harness: "DejaGnu" | "lit";
  readonly explorerIds: ExplorerIds;
}

export const isCppDriver = (tool: string): boolean => /\+\+(?:-[\d.]+)?'?$/.test(tool);

/** For a bisection in which the bug comes with a later step. */
export const isGone = (outcome: Outcome): boolean | undefined =>
  outcome === "unknown" ? undefined : outcome === "gone";

export const NO_OPTIONAL_PASS = "the bug shows with every optional pass turned off";
