import { getLineInfo } from "acorn";
import { count, say } from "../../report/text.js";
import { type Edit, print } from "../../text/edit.js";
import { Schema } from "../heap/schema.js";
import { type Interests, instrument, type Subject, Tally } from "../instrument/instrument.js";
import { Rewriter } from "../instrument/rewriter.js";
import { Script } from "../instrument/script.js";
import { PROBES } from "../instrument/sites.js";
import type { Node } from "../instrument/tree.js";
import type { Closures } from "../query/closures.js";
import type { Monitor } from "../runtime/monitor.js";
import { movedLines, shortPath, spell } from "../runtime/stack.js";
import type { Loading, Source } from "./intercept.js";
import { withoutTypes, writtenLines } from "./typescript.js";

export const EVERY_PACKAGE = "all";

/** The innermost package in node_modules that a file lies in. */
export const packageOf = (file: string): string | undefined =>
  /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(file.replaceAll("\\", "/"))?.[1];

export const warn = (text: string): void => say(`coppice: warning: ${text}`);

/** The rules file is rewritten before anyone knows what its queries read, so it tells of every update. */
const EVERYTHING: Interests = {
  schema: Object.assign(new Schema(), { everything: true }),
  points: [],
  checkpoints: new Set(),
  analyses: { types: false, aliases: false },
};

/** Decides which files are watched, and rewrites them: first those of the rules, and after `start` the program's. */
export class Loader {
  readonly tally = new Tally();
  readonly skippedPackages = new Set<string>();
  readonly watchedPackages = new Set<string>();
  /** For the program's files. */
  readonly totals = { files: 0, lines: 0, sites: 0, milliseconds: 0 };
  /** The last place that could not be parsed. The error of a failed import names none. */
  unparsed: string | undefined;
  readonly #files: { readonly original: string; readonly edit: Edit; readonly rewritten: string }[] = [];
  /** The files that were rewritten before `start`. */
  readonly #early = new Map<string, Subject>();
  #interests: Interests | undefined;

  constructor(
    private readonly monitor: Monitor,
    private readonly closures: Closures,
    private readonly packages: readonly string[],
  ) {}

  start(interests: Interests, rulesFile: string): void {
    this.#interests = interests;
    this.#early.delete(rulesFile);
    const { checkpoints, schema } = interests;
    for (const [file, { script, placeOf }] of this.#early) {
      const tally = new Tally();
      instrument({ script, placeOf, rewriter: new Rewriter(script), addSite: () => 0 }, interests, tally);
      const hasLiterals = schema.literalKinds((key) => script.text.includes(key)) !== 0;
      if (hasLiterals || tally.points.size > 0 || [...checkpoints].some((name) => tally.definitions.has(name)))
        warn(
          `the rules file imports ${shortPath(file)}, so call(), update(), atEndOf() and literals() do not apply there`,
        );
    }
  }

  /** Whether a watched file has this word. The first is the rules file, which does not count. */
  mentions(word: string): boolean {
    return this.#files.slice(1).some(({ original }) => original.includes(word));
  }

  /** The source of a function's text, which a worker may be sent. The numbers of its sites make that text unique. */
  originalOf(code: string): string {
    const file = code.includes(PROBES) ? this.#files.find(({ rewritten }) => rewritten.includes(code)) : undefined;
    if (!file) return code;
    const start = file.rewritten.indexOf(code);
    return file.original.slice(offsetBefore(file.edit, start), offsetBefore(file.edit, start + code.length));
  }

  get statistics(): string {
    const [{ files, lines, sites, milliseconds }, { types, aliases }] = [this.totals, this.tally.spared];
    const work = `${count(sites, "place")} in ${count(files, "file")} of ${count(lines, "line")}`;
    return `instrumented ${work}, in ${Math.round(milliseconds)} ms; type analysis spared ${types}, alias analysis ${aliases}`;
  }

  rewrite(loading: Loading): Source | undefined {
    const { file, format } = loading;
    const [{ monitor, totals }, started, sitesBefore] = [this, performance.now(), this.monitor.sites.length];
    if (!this.#isWatched(file)) return undefined;
    const script = parsed(loading);
    if (typeof script === "number") {
      // The file goes to Node as it is, which will most likely say what is wrong with it.
      this.unparsed = spell({ file, line: script });
      if (this.#interests) warn(`${this.unparsed} cannot be parsed, so the updates in that file are not seen`);
      return undefined;
    }
    const [rewriter, original, lineAt] = [new Rewriter(script), script.text, writtenLines(file, script.text)];
    const subject: Subject = {
      script,
      rewriter,
      placeOf: ({ loc }) => ({ file, line: loc ? (lineAt?.(loc.start.line, loc.start.column) ?? loc.start.line) : 0 }),
      addSite: (site) => monitor.add(site),
      visit: this.#interests ? undefined : (node) => this.closures.mark(script, node, rewriter),
    };
    instrument(subject, this.#interests ?? EVERYTHING, this.tally);
    const { edit } = rewriter;
    const rewritten = print(original, edit);
    this.#files.push({ original, edit, rewritten });
    if (lineAt) {
      movedLines.set(file, (line, column) => {
        const offset = rewritten.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, column);
        return lineAt(line, getLineInfo(original, offsetBefore(edit, offset)).column);
      });
    }
    const importsFile = (node: Node): boolean => "source" in node && /^.[./#]/.test(script.textOf(node.source));
    if (loading.hidesImports && script.root.children.some(importsFile))
      warn(`${shortPath(file)} is an ES module that require() loads, so the files that it imports are not watched`);
    if (!this.#interests) this.#early.set(file, subject);
    else {
      totals.files++;
      totals.lines += original.split("\n").length;
      totals.sites += monitor.sites.length - sitesBefore;
      totals.milliseconds += performance.now() - started;
    }
    return { source: rewritten, format: format?.includes("typescript") ? script.sourceType : format };
  }

  #isWatched(file: string): boolean {
    const name = packageOf(file);
    if (name === undefined) return true;
    const isIncluded = this.packages.includes(name) || this.packages.includes(EVERY_PACKAGE);
    (isIncluded ? this.watchedPackages : this.skippedPackages).add(name);
    return isIncluded;
  }
}

/** A file's script, or else the line at which it cannot be parsed. */
function parsed({ source, format }: Loading): Script | number {
  const types = (["commonjs", "module"] as const).filter(
    (type) => format?.startsWith(type) || !/^(commonjs|module)/.test(format ?? ""),
  );
  let line = 1;
  for (const type of types) {
    try {
      return new Script(format?.includes("typescript") ? withoutTypes(source) : source, type);
    } catch (error) {
      line = Math.max(line, (error as { loc?: { line: number } }).loc?.line ?? 1);
    }
  }
  return line;
}

/** Where an offset in the edited text was. One inside a splice's text goes to the end of what that replaced. */
function offsetBefore(edit: Edit, offset: number): number {
  let growth = 0;
  for (const { start, end, text } of edit) {
    if (offset <= start + growth) break;
    if (offset <= start + growth + text.length) return end;
    growth += text.length - (end - start);
  }
  return offset - growth;
}
