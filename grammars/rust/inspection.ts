// How rustc finds undefined behaviour. Only `unsafe` code can have any.
import type { Inspection } from "../../src/passes/inspection.js";

const LINTS = ["invalid_value", "deref_nullptr", "clashing_extern_declarations"].map((lint) => `--force-warn=${lint}`);
/** With debug assertions, the standard library checks what its unsafe functions require, and rustc checks pointers. */
const CHECKED = ["-Awarnings", ...LINTS, "--error-format=short", "-Cdebug-assertions=on", "-Coverflow-checks=off"];
const FLAG_WITH_VALUE = /^(?:--edition|--cfg|--extern|-L|-l)$/;
const FLAG = /^(?:--(?:edition|cfg|extern)=|-[Ll].|-Ctarget-)/;

export const RUST_INSPECTION: Inspection = {
  compiler: /^rustc$/,
  isUnit: (path) => path.endsWith(".rs"),
  flagsIn: (words) => ({
    flags: words.filter(
      (word, at) => FLAG.test(word) || [word, words[at - 1] ?? ""].some((one) => FLAG_WITH_VALUE.test(one)),
    ),
    libraries: [],
  }),
  // The other files are modules of the first.
  operands: (units) => units.slice(0, 1).map(({ path }) => path),
  sample: "fn main() {}",
  inspectors: (units) =>
    units.some(({ text }) => /\bunsafe\b/.test(text))
      ? [
          [
            {
              name: "rustc (lints, debug assertions, ASan)",
              // The variable lets a stable rustc use the sanitizer that it ships with.
              argv: ["env", "RUSTC_BOOTSTRAP=1", "rustc", ...CHECKED, "-Zsanitizer=address"],
            },
            { name: "rustc (lints, debug assertions)", argv: ["rustc", ...CHECKED] },
          ],
        ]
      : [],
  warningsIn: (output) =>
    Array.from(output.matchAll(/:\d+: warning: ([^:\n]*)/g), ([, message = ""]) => message.replace(/`[^`]*`/g, "…")),
};
