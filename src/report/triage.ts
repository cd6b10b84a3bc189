// The views of what `coppice triage` has found.
import { portableLine, portablePath, withoutLocalFolders } from "./local-paths.js";
import { block, htmlPage, htmlText, section, versions } from "./page.js";
import { type Mask, maskedThroughout } from "./secrets.js";
import { type Account, stopped } from "./summary.js";
import { count, duration, indent, oneLine } from "./text.js";

/** The inputs that show one bug. */
export interface Group {
  readonly signature: string;
  readonly inputs: readonly string[];
  /** Nothing if the call stopped before it came to this bug. */
  readonly output?: string;
  readonly size?: number | undefined;
  readonly reproduce?: string;
  readonly remarks: readonly string[];
}

export interface Triage {
  readonly bugs: readonly Group[];
  readonly flaky: readonly { readonly path: string; readonly signature: string }[];
  readonly passing: readonly string[];
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];
}

const HEADINGS = ["inputs", "bytes", "reduced file", "bug"];
const STYLE = `
table { border-collapse: collapse; width: 100%; }
th, td { padding: 0.25rem 0.5rem; text-align: left; vertical-align: top; }
td:nth-child(-n + 2), th:nth-child(-n + 2) { text-align: right; }`;

const cellsOf = ({ inputs, size, output, signature, remarks }: Group): string[] => [
  inputs.length.toLocaleString("en-US"),
  size?.toLocaleString("en-US") ?? "-",
  oneLine(output ?? "-"),
  [signature, ...remarks].join("\n"),
];

function table(bugs: readonly Group[]): string {
  const rows = [HEADINGS, ...bugs.map(cellsOf)];
  const [first = 0, second = 0, third = 0] = HEADINGS.map((_, column) =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0)),
  );
  return rows
    .map(([inputs = "", size = "", file = "", bug = ""]) => {
      const start = `${inputs.padStart(first)}  ${size.padStart(second)}  ${file.padEnd(third)}  `;
      return start + indent(bug, " ".repeat(start.length)).trimStart();
    })
    .join("\n");
}

type List = readonly [title: string, lines: readonly string[]];

const listsApart = ({ flaky, passing, skipped }: Triage): List[] => [
  ["Flaky", flaky.map(({ path, signature }) => `${oneLine(path)}: ${signature.replace(/\n */g, "; ")}`)],
  ["Do not fail", passing.map(oneLine)],
  ["Skipped", skipped.map(({ path, reason }) => `${oneLine(path)}: ${reason}`)],
];

function listText([title, lines]: List, most: number): string[] {
  const more = lines.length > most ? [`and ${count(lines.length - most, "other")}`] : [];
  return lines.length === 0
    ? []
    : [`${title} (${count(lines.length, "input")}):\n${indent([...lines.slice(0, most), ...more].join("\n"))}`];
}

/** A terminal gets this many lines of each list. */
const MOST_LISTED = 5;

/** The table, and the start of each list of inputs that belong to no bug. */
export const triageText = (triage: Triage): string =>
  [
    ...(triage.bugs.length > 0 ? [table(triage.bugs)] : []),
    ...listsApart(triage).flatMap((list) => listText(list, MOST_LISTED)),
  ].join("\n\n");

/** The table, and every input by its bug. */
export function triageIndex(triage: Triage): string {
  const members = triage.bugs.map(({ output, signature, inputs }): List => [output ?? signature, inputs.map(oneLine)]);
  const lists = [...members, ...listsApart(triage)].flatMap((list) => listText(list, Number.POSITIVE_INFINITY));
  return `${[table(triage.bugs), ...lists].join("\n\n")}\n`;
}

function headline({ bugs, flaky, passing, skipped }: Triage, account: Account): string {
  const [runs, seconds] = [account.earlierRuns + account.runs, account.earlierSeconds + account.seconds];
  const inputs = bugs.reduce((sum, bug) => sum + bug.inputs.length, flaky.length + passing.length + skipped.length);
  return `Found ${count(bugs.length, "bug")} among ${count(inputs, "input")}, in ${count(runs, "run")} and ${duration(seconds)}.`;
}

export const triageSummary = (triage: Triage, account: Account): string =>
  [
    headline(triage, account),
    account.stopReason !== "done" && `${stopped(account)}. To go on, repeat the call.`,
    account.output !== undefined && `Result:    ${account.output}`,
    account.report !== undefined && `Report:    ${account.report}`,
  ]
    .filter((line) => line !== false)
    .join("\n");

/** The page of `--report`. `read` gives the text of a reduced file. */
export function triagePage(found: Triage, account: Account, mask: Mask, read: (path: string) => string): string {
  const triage = maskedThroughout(found, mask);
  const folded = ([title, lines]: List): string =>
    lines.length === 0
      ? ""
      : `<details><summary>${htmlText(title)} (${count(lines.length, "input")})</summary>${block(withoutLocalFolders(lines.join("\n")))}</details>`;
  const rows = triage.bugs.map(cellsOf).map((cells) => {
    const markup = cells
      .map(withoutLocalFolders)
      .map((cell, column) => (column === cells.length - 1 ? block(cell) : htmlText(cell)));
    return `<tr>${markup.map((cell) => `<td>${cell}</td>`).join("")}</tr>`;
  });
  const bugs = found.bugs.map(({ output, size, reproduce = "", inputs }) =>
    output === undefined || size === undefined
      ? ""
      : section(
          htmlText(portablePath(output)),
          `${block(mask(read(output)))}<h3>To reproduce</h3>${block(portableLine(mask(reproduce)))}${folded(["Shown by", inputs.map(mask).map(oneLine)])}`,
        ),
  );
  const body = `<p>${htmlText(headline(triage, account))}</p>
<table><tr>${HEADINGS.map((heading) => `<th>${heading}</th>`).join("")}</tr>
${rows.join("\n")}</table>
${bugs.join("\n")}
${section("Other inputs", listsApart(triage).map(folded).join(""))}
${versions(account)}`;
  return htmlPage("Triage", body, STYLE);
}
