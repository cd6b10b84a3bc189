import { type Bench, type Family, type Frontend, isCppDriver } from "./family.js";
import { llvmFamily } from "./llvm.js";

const BY_PASS = {
  loopvectorize: "-fno-vectorize",
  slpvectorizer: "-fno-slp-vectorize",
  loopunroll: "-fno-unroll-loops",
  loopfullunroll: "-fno-unroll-loops",
};
/** clang lists no switches, and ignores most of gcc's. It heeds these. */
const OTHER_SWITCHES = [
  "inline",
  "builtin",
  "strict-aliasing",
  "strict-overflow",
  "delete-null-pointer-checks",
  "jump-tables",
  "optimize-sibling-calls",
  "omit-frame-pointer",
].map((name) => `-fno-${name}`);

/** Without its driver, clang takes other options. */
const isBare = ({ invocation }: Bench): boolean => invocation.modes.includes("-cc1");

const FRONTEND: Frontend = {
  limit: (passes) => ["-mllvm", `-opt-bisect-limit=${passes}`],
  compiling: () => ["-S", "-o", '"$TMPDIR/unit.s"'],
  emitting: (bench, path) => [...(isBare(bench) ? [] : ["-S"]), "-emit-llvm", "-o", path],
  llvmVersion: (tool) => `${tool} --version | sed 's/.*clang version/LLVM version/'`,
  ownProgram: (tool, name) => `${tool} -print-prog-name=${name}`,
  standIn: (stem) => ({ options: `-o ${stem}.s`, steps: [], words: `${stem}.s` }),
};

const LLVM = llvmFamily(FRONTEND, BY_PASS);

/** Compiler Explorer has one release of each major version: the first, whose number changed its form after 16. */
const firstRelease = (major: number): string => `${major}${major > 17 ? "10" : major === 17 ? "01" : "00"}`;

export const CLANG: Family = {
  ...LLVM,
  name: "clang",
  banner: /clang version/,
  program: (tool) => (isCppDriver(tool) ? "clang++" : "clang"),
  level: (number) => `-O${number}`,
  switches: async (bench) => (isBare(bench) ? [] : [...(LLVM.passSwitches ?? []), ...OTHER_SWITCHES]),
  explorerIds: ([major = 0], isCpp) => {
    const name = isCpp ? "clang" : "cclang";
    return [name + firstRelease(major), `${name}_trunk`];
  },
};
