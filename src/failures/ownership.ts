// What in a failure is the tool's, and what the input's.
import { type Frame, type Place, topFrames } from "./frames.js";
import { isInputFile, normalize } from "./normalize.js";

export interface Ownership {
  /** The inputs' paths. */
  readonly names: readonly string[];
  /** Whether a file that is no input may change with the input, so that a place in it identifies nothing. */
  readonly moves?: ((file: string) => boolean) | undefined;
  /** Whether the run has made a file. */
  readonly isBuilt?: ((file: string) => boolean) | undefined;
  /** What the inputs held in this run. Without it, each word of the output is taken for the tool's. */
  readonly contents?: (() => readonly Uint8Array[]) | undefined;
}

/** The frames above the input's own functions, which come and go as it is reduced, less any place that may move. */
export function toolFrames(frames: readonly Frame[], { names, moves }: Ownership): Frame[] {
  // In a bundle, the function of a module is named by the module's path.
  const inputAt = frames.findIndex(
    ({ file, name }) => isInputFile(file, names) || (name.startsWith("./") && isInputFile(name, names)),
  );
  return frames
    .slice(0, inputAt < 0 ? undefined : inputAt)
    .map((frame) => ({ ...frame, name: normalize(frame.name, []), label: moves?.(frame.file) ? "" : frame.label }));
}

/** A compiler has files of the same names as any program, such as `lib.rs`. */
const TOOLCHAIN = /^compiler\/rustc|^\/rustc|(?:^|\/src\/)cmd\/compile\//;
/** Nothing executes these. A tool such as PostCSS puts the place that it was reading on top of its own stack. */
const ONLY_READ = /\.(?:p?css|s[ac]ss|less|styl|json[5c]?|ya?ml|toml|md|svg|xml|graphql)$/i;
const TYPESCRIPT = /\.[cm]?tsx?$/;

/** Whether code is the input's own. What a tool has built is the tool's work, unless it has only stripped the types. */
export function isOwnCode({ file }: Place, { names, isBuilt }: Ownership): boolean {
  if (!isBuilt?.(file)) return isInputFile(file, names) && !TOOLCHAIN.test(file) && !ONLY_READ.test(file);
  const typed = names.filter((name) => TYPESCRIPT.test(name)).map((name) => name.replace(TYPESCRIPT, ".js"));
  return isInputFile(file.replace(/\.[cm]js$/, ".js"), typed);
}

/** Whether the top of a stack is the input's own code, below any frames of a standard library. */
export function isRaisedByInput(frames: readonly Frame[], ownership: Ownership): boolean {
  const top = frames.find(({ isLibrary }) => !isLibrary);
  return top !== undefined && isOwnCode(top, ownership);
}

/** The line for a place, if that is the tool's. */
export const toolPlace = (place: Place | undefined, ownership: Ownership): string[] =>
  place ? topFrames(toolFrames([{ name: "", ...place }], ownership)) : [];
