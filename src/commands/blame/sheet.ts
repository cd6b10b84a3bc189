// How `blame` tells what it found: on the terminal, and as a page that is ready to file.
import { extname } from "node:path";
import { withoutLocalFolders } from "../../report/local-paths.js";
import { fenced } from "../../report/markdown.js";
import { maskNotice } from "../../report/mask.js";
import { block, htmlPage, htmlText, section, versions } from "../../report/page.js";
import type { Mask } from "../../report/secrets.js";
import { type Account, type Detail, type Summary, stopped } from "../../report/summary.js";
import { count, duration, indent } from "../../report/text.js";

export interface Sheet {
  readonly title: string;
  readonly findings: readonly Detail[];
  /** For the terminal alone: where things are saved. */
  readonly closing?: readonly string[];
  /** A link to Compiler Explorer, of what the mask leaves. */
  readonly link?: (mask: Mask) => string | undefined;
}

export const UNFINISHED = "not found yet";

export const showingInWords = (shows: boolean | undefined, remark: string | undefined): string =>
  [shows === undefined ? "cannot tell" : shows ? "shows the bug" : "does not show it", remark]
    .filter(Boolean)
    .join(": ");

/** Rows with their columns lined up. */
export function columns(rows: readonly (readonly string[])[]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

function findingsText(findings: readonly Detail[]): string {
  const margin = " ".repeat(Math.max(...findings.map(({ title }) => title.length)) + ": ".length);
  return findings
    .map(({ title, text }) => `${title}:`.padEnd(margin.length) + indent(text, margin).trimStart())
    .join("\n");
}

function closingText({ closing = [] }: Sheet, account: Account): string {
  const { runs, earlierRuns, seconds, earlierSeconds, stopReason, report, notes = [] } = account;
  return [
    ...notes,
    ...(account.isFlaky ? ["The bug does not show every time, so each run without it was repeated."] : []),
    `That took ${count(earlierRuns + runs, "run")} and ${duration(earlierSeconds + seconds)}.`,
    ...(stopReason === "done" ? [] : [`${stopped(account)}. To go on, repeat the call with --resume.`]),
    ...closing,
    ...(report === undefined ? [] : [`Report: ${report}`]),
  ].join("\n");
}

function pageOf(sheet: Sheet, account: Account, mask: Mask): string {
  const { result = [], failure, reproduce, notes = [], tools = [] } = account;
  const sendable = (text: string): string => mask(withoutLocalFolders(text));
  const [findings, link] = [sendable(findingsText(sheet.findings)), sheet.link?.(mask)];
  const parts = [
    ...result.map(({ path, text }) => ({ title: path, text, language: extname(path).slice(1) })),
    ...(reproduce === undefined ? [] : [{ title: "To reproduce", text: sendable(reproduce), language: "sh" }]),
    ...(failure === undefined ? [] : [{ title: "The failure", text: sendable(failure), language: "" }]),
    ...notes.map((note) => ({ title: "Note", text: sendable(note), language: "" })),
  ];
  const markdown = [
    fenced(findings),
    ...(link === undefined ? [] : [`[Compiler Explorer](${link})`]),
    ...parts.map(({ title, text, language }) => `${title.replace(/[^\w ./-]/g, "\\$&")}:\n\n${fenced(text, language)}`),
    `Versions:\n\n${fenced(tools.join("\n"))}`,
  ].join("\n\n");
  const pasted = [markdown, ...maskNotice(markdown)].join("\n\n");
  const body = [
    block(findings),
    link === undefined ? "" : `<p><a href="${link}">Open in Compiler Explorer</a>, which sends it the source.</p>`,
    ...parts.map(({ title, text }) => section(htmlText(title), block(text))),
    versions(account),
    section(
      "Markdown for a bug tracker",
      `<textarea readonly rows="16" aria-label="Markdown for a bug tracker">\n${htmlText(pasted)}</textarea>`,
    ),
  ];
  return htmlPage(sendable(sheet.title), body.filter(Boolean).join("\n"));
}

export const summaryOf = (sheet: Sheet): Summary => ({
  print: findingsText(sheet.findings),
  views: { text: (account) => closingText(sheet, account), page: (account, mask) => pageOf(sheet, account, mask) },
});
