// The notation of test/grammars/fixtures, where each pass has a file of inputs with all that it makes of them:
//
//   == c: what the case shows
//   in  | int a; // one
//       | int b;
//   out | int a; $
//       | int b;
//
// A case has one `in`, and an `out` for each distinct result, in sorted order. With no `out`, the pass offers nothing.
// A `say` holds what a compiler prints, for a pass that makes an inquiry.
// A `$` that ends a line is not part of the text: it shows white space before it. In a text of several files, a line
// `-- name --` starts each. `npx vitest run test/grammars/passes.test.ts -u` writes the `out` blocks anew.

/** One text, or several files by their names. */
export type Content = string | Record<string, string>;

export interface Case {
  readonly language: string;
  readonly title: string;
  /** The texts under each label, such as `in`. A new kind of block needs no change here. */
  readonly blocks: readonly (readonly [label: string, text: string])[];
}

const HEADING = /^== (\w+): (.+)$/;
const TEXT_LINE = /^(\w*) *\|(?: (.*?)\$?)?$/;
const FILE_LINE = /(?:^|\n)-- (\S+) --\n/;

function caseOf(paragraph: string): Case {
  const [heading = "", ...lines] = paragraph.split("\n");
  const [, language, title] = HEADING.exec(heading) ?? [];
  if (!language || !title) throw new SyntaxError(`not the heading of a case: ${heading}`);
  const blocks: [string, string][] = [];
  for (const line of lines) {
    const [, label, text = ""] = TEXT_LINE.exec(line) ?? [];
    const last = blocks.at(-1);
    if (label) blocks.push([label, text]);
    else if (label === "" && last) last[1] += `\n${text}`;
    else throw new SyntaxError(`not a line of a block: ${line}`);
  }
  return { language, title, blocks };
}

export const parseFixture = (text: string): Case[] => text.trimEnd().split(/\n\n+/).map(caseOf);

const printBlock = ([label, text]: Case["blocks"][number]): string[] =>
  text
    .split("\n")
    .map((line, index) => `${(index === 0 ? label : "").padEnd(3)} | ${line.replace(/[\s$]$/, "$&$$")}`.trimEnd());

export const printFixture = (cases: readonly Case[]): string =>
  cases
    .map(({ language, title, blocks }) => [`== ${language}: ${title}`, ...blocks.flatMap(printBlock), ""].join("\n"))
    .join("\n");

export const blockOf = ({ blocks }: Case, label: string): string | undefined =>
  blocks.find(([own]) => own === label)?.[1];

export function contentOf(text: string): Content {
  const [lead, ...parts] = text.split(FILE_LINE);
  if (lead !== "" || parts.length === 0) return text;
  return Object.fromEntries(parts.flatMap((name, index) => (index % 2 === 0 ? [[name, parts[index + 1] ?? ""]] : [])));
}

export const printFiles = (files: readonly { path: string; text: string }[]): string =>
  files.map(({ path, text }) => `-- ${path} --\n${text}`).join("\n");
