// What is known of a compiler's bug, and its words.
import { split } from "shlex";
import type { Detail } from "../../report/summary.js";
import type { Finding } from "./compilers/family.js";
import type { Compiler } from "./compilers/index.js";
import { flagsOf, plain, type Setting } from "./invocation.js";
import type { Ir } from "./ir.js";
import { columns, showingInWords, UNFINISHED } from "./sheet.js";
import { areKin, byVersion, type Version } from "./versions.js";

/** It is filled in as the work goes, so that a call that is stopped tells what it has. */
export interface Verdict {
  readonly compiler: Compiler;
  setting: Setting;
  isMinimal?: boolean;
  finding?: Finding;
  ir?: Ir;
  readonly cures: string[];
  areCuresComplete?: boolean;
  readonly versions: Version[];
}

export const openVerdict = (compiler: Compiler, setting: Setting): Verdict => ({
  compiler,
  setting,
  cures: [],
  versions: [{ compiler, shows: true }],
});

/** Each of these forgives some undefined behaviour that sanitizers may miss. */
const FORGIVING = /^-fno-(?:strict-aliasing|aggressive-loop-optimizations|delete-null-pointer-checks|lifetime-dse)$/;

export const cureNotes = ({ cures }: Verdict): string[] =>
  cures
    .filter((cure) => FORGIVING.test(cure))
    .map((cure) => `Warning: ${cure} cures it, which often means that the program breaks a rule of its language.`);

const inOrder = ({ versions }: Verdict): Version[] => versions.toSorted((a, b) => byVersion(a.compiler, b.compiler));

/** What the nearest versions without the bug say of its history. */
function historyOf(verdict: Verdict): string[] {
  const own = verdict.compiler;
  const sound = inOrder(verdict).flatMap(({ compiler, shows }) =>
    shows === false && areKin(compiler, own) ? compiler : [],
  );
  const older = sound.findLast((each) => byVersion(each, own) < 0);
  const newer = sound.find((each) => byVersion(each, own) > 0);
  return [
    ...(older ? [`It may be a regression: ${older.version} does not show it.`] : []),
    ...(newer ? [`It may be mended: ${newer.version} does not show it.`] : []),
    ...(verdict.versions.length === 1 ? ["No other was tried. To name one, give --compiler PROGRAM."] : []),
  ];
}

function versionsText(verdict: Verdict): string {
  const rows = inOrder(verdict).map(({ compiler: { tool, version = "" }, shows, remark }) => [
    tool,
    version,
    showingInWords(shows, remark),
  ]);
  return [columns(rows), ...historyOf(verdict)].join("\n");
}

function passText({ finding }: Verdict): string {
  if (!finding) return UNFINISHED;
  return finding.culprit
    ? `${finding.culprit.name} (${finding.culprit.where})`
    : `none is named, since ${finding.reason}`;
}

/** `saved` is the path of the IR. */
function irText({ text, line, lack }: Ir, saved: string): string {
  if (text === undefined) return `not saved, since ${lack}`;
  return line === undefined
    ? `${saved}, with no line that shows the bug, since ${lack}`
    : `${saved}, which shows the bug with\n${line}`;
}

export function findingsOf(verdict: Verdict, saved: string): Detail[] {
  const { compiler, setting, isMinimal, ir, cures, areCuresComplete } = verdict;
  const curing = [...cures, ...(areCuresComplete ? [] : [cures.length > 0 ? "and perhaps others" : UNFINISHED])];
  return [
    { title: "Compiler", text: compiler.banner ?? compiler.tool },
    {
      title: "Flags",
      text: (flagsOf(setting).join(" ") || "none") + (isMinimal ? "" : ", of which some may be needless"),
    },
    { title: "Pass", text: passText(verdict) },
    ...(ir ? [{ title: "IR", text: irText(ir, saved) }] : []),
    ...(compiler.family ? [{ title: "Cured by", text: curing.join("\n") || "no single switch" }] : []),
    { title: "Versions", text: versionsText(verdict) },
  ];
}

export function fieldsOf(verdict: Verdict, saved: string): Record<string, unknown> {
  const { compiler, setting, finding, ir, cures } = verdict;
  return {
    compiler: compiler.banner ?? compiler.tool,
    flags: split(flagsOf(setting).join(" ")),
    pass: finding?.culprit?.name,
    passRun: finding?.culprit?.where,
    cures,
    ir: ir?.text === undefined ? undefined : { path: saved, line: ir.line },
    versions: inOrder(verdict).map(({ compiler: { tool, version }, shows, remark }) => ({
      name: plain(tool),
      version,
      shows,
      remark,
    })),
  };
}
