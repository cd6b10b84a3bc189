import { type Edit, localTo, print } from "../text/edit.js";
import { protectedSpans } from "../text/protected.js";
import type { Source, Sources } from "../text/source.js";
import { firstEndingAfter, holds, lengthWithin, type Span } from "../text/spans.js";
import { type Bound, bindNames, type EarlierNames } from "./bind.js";
import { mend, patchesOf } from "./mend.js";
import type { Names } from "./names.js";
import { hasOutline } from "./outline.js";
import { joinedText, type Language, type Languages, parseSources } from "./parse.js";
import { reshape } from "./reshape.js";
import type { Trace } from "./trace.js";
import { closest, ERROR, findAll, MISSING, type Node, walk } from "./tree.js";

export interface Settings {
  readonly languages: Languages;
  readonly keepNames: boolean;
  /** The names of the passes that the user has switched off. */
  readonly skippedPasses?: readonly string[] | undefined;
  /** The result is a program that must run as its standard says, and print for a person. */
  readonly isExecuted?: boolean | undefined;
  /** The bug is in what that program prints. */
  readonly mustPrint?: boolean;
  /** Probes follow each value from where it is made, and tell the order of the last ones, as a slice needs. */
  readonly followsValues?: boolean;
  /** The paths of files that are never dropped. */
  readonly keepFiles: readonly string[];
  /** The paths of files that no edit touches for now. */
  readonly heldFiles?: readonly string[];
  /** The paths of files that no edit ever touches, though they tell how the others belong together. */
  readonly fixedFiles?: readonly string[];
  /** What fails is a program that a tool has built of these files, so they must not be bound to fail themselves. */
  readonly mustRun?: boolean;
  /** The paths of files that configure a tool, though their names do not say so. */
  readonly configurationFiles?: readonly string[];
  /** Configuration loses whole settings, and is not cut any finer. That would take many runs, and only make it odd. */
  readonly keepsSettingsWhole?: boolean;
  /** Where runs are dear, an edit is tried only if it is expected to gain this many units. */
  readonly leastWorth?: number;
  /** The paths of the files that the test names. */
  readonly entries?: readonly string[] | undefined;
  /** Whether a file may move to a path. Without this, all stay where they are. */
  readonly mayMoveTo?: ((path: string) => boolean) | undefined;
}

/** Shorter text is parsed whole after each edit, which costs next to nothing. */
const DERIVE_ABOVE = 4000;

/** The files at one step of a reduction, with their tree and what is known of it. All offsets are into `text`. */
export class Draft {
  /** The files' texts, joined. */
  readonly text: string;
  /** Where each file lies in `text`, with the line break that follows it. */
  readonly files: readonly Span[];
  /** The text that no edit may touch. */
  readonly locked: readonly Span[];
  /** The tree was made from an earlier one, so it may differ from what the parser would give. */
  readonly isDerived: boolean;
  /** What the text did at run time, where a run has told. */
  trace: Trace | undefined;
  #derive: (() => Node | undefined) | undefined;
  #root: Node | undefined;
  #earlier: EarlierNames | undefined;
  #bound: Bound | undefined;
  #faultyNodes: Node[] | undefined;
  #isOutlined: boolean | undefined;

  /** The files are parsed when the tree is first needed, unless `derive` makes it from an earlier one. */
  constructor(
    readonly sources: Sources,
    readonly settings: Settings,
    derive?: () => Node | undefined,
  ) {
    this.text = joinedText(sources);
    let end = 0;
    this.files = sources.map(({ text }) => {
      const start = end;
      end += text.length + 1;
      return { start, end };
    });
    const [held, kept] = [
      new Set([...(settings.heldFiles ?? []), ...(settings.fixedFiles ?? [])]),
      new Set(settings.keepFiles),
    ];
    this.locked = this.files.flatMap((file, index) => {
      if (held.has((sources[index] as Source).path)) return [file];
      const marked = protectedSpans(this.text, file);
      const stays = sources.length === 1 || kept.has((sources[index] as Source).path);
      return marked.length === 0 && stays ? [{ start: file.end - 1, end: file.end }] : marked;
    });
    this.#derive = derive;
    this.isDerived = derive !== undefined;
  }

  get root(): Node {
    this.#root ??= this.#derive?.() ?? parseSources(this.sources, this.text, this.settings.languages);
    // Or each draft would keep all earlier ones alive.
    this.#derive = undefined;
    return this.#root;
  }

  /** Some of the tree is only an outline, since its text was too large when it was last parsed. */
  get isOutlined(): boolean {
    this.#isOutlined ??= hasOutline(this.root);
    return this.#isOutlined;
  }

  get names(): Names {
    // Deriving the tree tells which names an edit has touched.
    this.#bound ??= this.root && bindNames(this, this.#earlier);
    this.#earlier = undefined;
    return this.#bound.names;
  }

  /** The nodes that are syntax errors. */
  get faultyNodes(): readonly Node[] {
    this.#faultyNodes ??= findAll(this.root, (node) => {
      const language = this.languageOf(node);
      const hosts = node.named ? language?.confined?.[node.type] : undefined;
      const isStranded = hosts !== undefined && !closest(node, ({ type }) => hosts.includes(type));
      return (
        node.type === ERROR || node.type === MISSING || isStranded || language?.isFault?.(node, this.text) === true
      );
    });
    return this.#faultyNodes;
  }

  /** How many syntax errors the files have. Real files are rarely without, so only a rise means anything. */
  get faults(): number {
    return this.faultyNodes.length;
  }

  /** The outermost nodes of some languages, in all files. */
  rootsOf(...languages: readonly string[]): Node[] {
    const roots: Node[] = [];
    walk(this.root, (node) => {
      if (languages.includes(node.language)) return !roots.push(node);
      const host = this.languageOf(node);
      return !host || host.embeds !== undefined;
    });
    return roots;
  }

  languageOf(node: Node): Language | undefined {
    return this.settings.languages.get(node.language);
  }

  sourceAt(position: number): Source {
    return this.sources[firstEndingAfter(this.files, position)] as Source;
  }

  fileAt(position: number): Span {
    return this.files[firstEndingAfter(this.files, position)] as Span;
  }

  /** The text of a span after an edit. */
  printed(edit: Edit, within: Span): string {
    return print(this.text, edit, within);
  }

  textOf(span: Span | undefined): string {
    return span ? this.text.slice(span.start, span.end) : "";
  }

  isLocked({ start, end }: Span): boolean {
    if (start < end) return lengthWithin(this.locked, { start, end }) > 0;
    return holds(this.locked, { start: start - 1, end: end + 1 });
  }

  /** Whether an edit leaves all locked text, and at least one file. */
  allows(edit: Edit): boolean {
    if (edit.some((splice) => this.isLocked(splice))) return false;
    return this.files.some(({ end }) => !holds(edit, { start: end - 1, end }));
  }

  /** The parts of a span that edits may touch. */
  unlocked({ start, end }: Span): Span[] {
    const locked = this.locked.slice(firstEndingAfter(this.locked, start), firstEndingAfter(this.locked, end) + 1);
    const starts = [start, ...locked.map((span) => span.end)];
    return starts
      .map((from, index) => ({ start: Math.max(start, from), end: Math.min(end, locked[index]?.start ?? end) }))
      .filter((span) => span.start < span.end);
  }

  /** The files after an edit. */
  print(edit: Edit): Sources {
    return this.files.flatMap(({ start, end }, index) => {
      const source = this.sources[index] as Source;
      const own = edit
        .slice(firstEndingAfter(edit, start - 1), firstEndingAfter(edit, end) + 1)
        .filter((splice) => splice.start < end && (splice.end > start || splice.start === start));
      if (own.length === 0) return [source];
      if (holds(own, { start: end - 1, end })) return [];
      const within = { start, end: end - 1 };
      const history = source.history && [...source.history, localTo(own, within)];
      return [{ ...source, text: print(this.text, own, within), ...(history && { history }) }];
    });
  }

  /** Whether the grammar gives a node's parent exactly one child in its field. */
  #isRequired(node: Node): boolean {
    const language = this.languageOf(node);
    const slot = node.field === undefined ? undefined : language?.slots(node);
    return slot?.required === true && !slot.multiple && language?.isOptional?.(node, this.text) !== true;
  }

  /** The same files and tree, with what a run has told of them. */
  withTrace(trace: Trace): Draft {
    const draft = new Draft(this.sources, this.settings, this.isDerived ? () => this.root : undefined);
    draft.#root = this.root;
    [draft.#bound, draft.#earlier] = [this.#bound, this.#earlier];
    draft.trace = trace;
    return draft;
  }

  /** The draft of other files, under the same settings. */
  next(sources: Sources): Draft {
    return new Draft(sources, this.settings);
  }

  /** The same files, with a tree that comes from the parser. */
  reparsed(): Draft {
    const draft = this.next(this.sources);
    draft.trace = this.trace;
    return draft;
  }

  /** The draft of `sources`, which `edit` made of this one. If that only `prunes`, nothing is parsed again. */
  after(edit: Edit, sources: Sources, prunes: boolean): Draft {
    const { languages } = this.settings;
    const derive = (): Node | undefined => {
      const root = prunes
        ? reshape(this.root, edit, (node) => this.#isRequired(node))
        : mend(this.root, edit, draft.text, languages);
      const [bound, touched] = [this.#bound, root && this.#bound && patchesOf(this.root, edit, languages)];
      draft.#earlier = bound && touched && { ...touched, edit, resolutions: bound.resolutions };
      return root;
    };
    const isRebuilt = [...languages.values()].some(({ incrementalUpTo = 0 }) => this.text.length <= incrementalUpTo);
    const draft: Draft = new Draft(
      sources,
      this.settings,
      this.text.length > DERIVE_ABOVE && !isRebuilt ? derive : undefined,
    );
    if (draft.isDerived && !this.isOutlined) draft.#isOutlined = false;
    draft.trace = this.trace?.after(edit);
    return draft;
  }
}
