import { homedir } from "node:os";
import { join } from "node:path";
import { ifPossible, namesIn } from "../../../inputs/paths.js";
import type { Family, Frontend } from "./family.js";
import { llvmFamily } from "./llvm.js";

const BY_PASS = { loopvectorize: "-Cno-vectorize-loops", slpvectorizer: "-Cno-vectorize-slp" };

const FRONTEND: Frontend = {
  // Several codegen units would share one count, and race for its numbers.
  limit: (passes) => ["-Ccodegen-units=1", `-Cllvm-args=-opt-bisect-limit=${passes}`],
  // A program's allocator is compiled only if it is linked, and takes some of the numbers.
  compiling: () => ["--out-dir", '"$TMPDIR"'],
  emitting: (_, path) => [`--emit=link,llvm-ir=${path}`, "--out-dir", '"$TMPDIR"'],
  llvmVersion: (tool) => `${tool} -vV`,
  ownProgram: (tool, name) => `echo "$(${tool} --print target-libdir)/../bin/${name}"`,
  // Only rustc knows how to link the standard library, so it links the code into a crate that has none.
  standIn: (stem) => ({
    options: `-filetype=obj -o ${stem}.o`,
    steps: [`ar rcs ${stem.replace(/[^/]*$/, "libunit.a")} ${stem}.o`, `echo '#![no_main]' >${stem}.stub`],
    words: `--crate-name ${stem.replace(/.*\//, "").replace(/\W/g, "_")} ${stem}.stub -L ${stem.replace(/\/[^/]*$/, "")} -l static=unit`,
  }),
};

function toolchains(): string[] {
  const top = join(process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"), "toolchains");
  return (ifPossible(() => namesIn(top)) ?? []).map((name) => join(top, name, "bin"));
}

export const RUSTC: Family = {
  ...llvmFamily(FRONTEND, BY_PASS),
  name: "rustc",
  banner: /^rustc \d/m,
  program: () => "rustc",
  homes: toolchains,
  level: (number) => `-Copt-level=${number}`,
  switches: async () => Object.values(BY_PASS),
  explorerIds: ([major, minor]) => [`r${major}${minor}0`, "nightly"],
};
