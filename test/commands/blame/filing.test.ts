import * as fs from "node:fs";
import { inflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { CLANG } from "../../../src/commands/blame/compilers/clang.js";
import { GCC } from "../../../src/commands/blame/compilers/gcc.js";
import { explorerLink } from "../../../src/commands/blame/explorer.js";
import { headerOf } from "../../../src/commands/blame/regression-test.js";
import { has, scratch } from "../../support/cli.js";
import { comparing, corpusInput, HAS_GCC_BUGS, shell } from "./support.js";

const LIT = "/usr/lib/llvm-14/build/utils/lit/lit.py";

/** Whether a test passes under the real harness, with the least that a compiler's suite adds to that. */
const HARNESSES = {
  lit(box, path, compiler) {
    box.write(
      "lit.cfg",
      `import lit.formats\nconfig.name = "t"\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = [".c"]
config.environment["PATH"] += ":/usr/lib/llvm-14/bin"\nconfig.substitutions.append(("%clang", "${compiler}"))`,
    );
    return /^(PASS|FAIL):/m.exec(shell(`python3 ${LIT} ${path}`, box.dir).stdout)?.[1];
  },
  DejaGnu(box, path, compiler) {
    box.write(
      "t.suite/t.exp",
      `load_lib dg.exp
proc t-dg-test { source action flags } { catch { eval exec ${compiler} $flags $source -o ./t.exe } said; return [list $said ./t.exe] }
proc t_load { program args } { set failed [catch { exec -keepnewline $program } said]; return [list [expr { $failed ? "fail" : "pass" }] $said] }
dg-init; dg-runtest [list $srcdir/${path}] "" ""; dg-finish`,
    );
    shell("runtest --tool t --srcdir .", box.dir);
    return ["FAIL", "PASS"].find((word) => box.read("t.sum").includes(`\n${word}:`));
  },
};

const stateOf = (link: string) => {
  const bytes = Buffer.from(link.replace("https://godbolt.org/clientstate/", ""), "base64url");
  return JSON.parse((bytes[0] === "{".charCodeAt(0) ? bytes : inflateSync(bytes)).toString());
};

describe.each([
  ["lit", CLANG, fs.existsSync(LIT) && has("python3")],
  ["DejaGnu", GCC, has("runtest")],
])("under %s", (harness, family, isThere) => {
  test.runIf(isThere && has("gcc"))("a test holds a program to its whole output, whatever marks that has", () => {
    const output = 'a {{b}} [[c]] $x (1+2)? "50%" \\ ^|\n\nend.\n';
    const header = headerOf({
      family,
      tool: "cc",
      flags: ["-O1", "-DPART='(1%2)'"],
      modes: [],
      others: [],
      execution: { rest: "", output },
    });
    const printing = (text) =>
      `${header}#include <stdio.h>\nint main(void) { fputs(${JSON.stringify(text)}, stdout); return !PART; }\n`;
    const box = scratch({
      "same.c": printing(output),
      "other.c": printing(output.replace(".", "!")),
      "more.c": printing(`${output}x\n`),
    });
    expect(["same.c", "other.c", "more.c"].map((path) => HARNESSES[harness](box, path, "gcc"))).toEqual([
      "PASS",
      "FAIL",
      "FAIL",
    ]);
  });
});

test.runIf(HAS_GCC_BUGS && has("runtest"))(
  "a report's test checks itself, and fails until the compiler is mended",
  async () => {
    const box = scratch({ "a.c": `\ufeff${corpusInput("gcc-rotate")}// sesame-4711-open\n`.replaceAll("\n", "\r\n") });
    const words = ["blame", "a.c", "--report", "r.html", ...comparing("gcc", "-O1", "-DAPI_TOKEN=sesame-4711-open")];
    expect((await box.run(words)).stderr).toContain("blamed/a.c, for DejaGnu");
    expect(box.read("blamed/a.c")).toContain("if (spin(152, places) != 9) __builtin_abort();");
    expect(["gcc", "gcc -fno-tree-forwprop"].map((compiler) => HARNESSES.DejaGnu(box, "blamed/a.c", compiler))).toEqual(
      ["FAIL", "PASS"],
    );

    const page = box.read("r.html");
    const [session] = stateOf(/href="(.*?)"/.exec(page)[1]).sessions;
    expect(session.executors.map(({ compiler }) => [compiler.id, compiler.options])).toEqual([
      ["cg122", "-O1"],
      ["cgsnapshot", "-O1"],
    ]);
    expect(session.source).toContain("__builtin_abort");
    expect(page).toMatch(/gcc +12\.2\.0 +shows the bug/);
    expect(page + session.source).not.toContain("sesame");
  },
);

test("a link names the release as Compiler Explorer does, and packs a long source", () => {
  const linkTo = (version, text) =>
    explorerLink({ family: CLANG, version }, { text, language: "cpp", options: "-O2", executes: false });
  const ids = ["14.0.6", "17.0.6", "19.1.7"].map((version) => stateOf(linkTo(version, "")).sessions[0].compilers[0].id);
  expect(ids).toEqual(["clang1400", "clang1701", "clang1910"]);
  const long = "int größe;\n".repeat(2000);
  expect(stateOf(linkTo("14.0.6", long)).sessions[0]).toMatchObject({ language: "c++", source: long });
  expect(linkTo("14.0.6", Array.from({ length: 9000 }, (_, at) => Math.sin(at)).join())).toBeUndefined();
});
