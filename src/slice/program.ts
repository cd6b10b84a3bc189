// The files that are being sliced, as the steps of a slice see them.
import type { Registry } from "../passes/definition.js";
import { type Instrumented, instrumented } from "../passes/instrument.js";
import { TRACE } from "../search/auto/tracing.js";
import type { Search } from "../search/search.js";
import { Draft, type Settings } from "../syntax/draft.js";
import { loadGrammars } from "../syntax/parse.js";
import type { Edit } from "../text/edit.js";
import type { Source, Sources } from "../text/source.js";
import { holds, type Span, totalLength } from "../text/spans.js";

/** What is sliced, and for which failure. It names no test, so a process and a browser serve alike. */
export interface Criterion extends Pick<Settings, "fixedFiles" | "entries"> {
  /** The failure in words. */
  readonly failure: string;
  /** An assertion has failed. Its expected value holds only for the records that the test has given. */
  readonly isAssertion: boolean;
  readonly keepFiles?: readonly string[];
  /** The stretches of a file that are a library's. Each stays whole, or goes whole. */
  readonly librariesIn?: ((source: Source) => readonly Span[]) | undefined;
}

export interface Slicer extends Criterion {
  readonly settings: Settings;
  readonly registry: Registry;
}

export async function loadSlicer(sources: Sources, criterion: Criterion, registry: Registry): Promise<Slicer> {
  const { fixedFiles, entries, keepFiles = [] } = criterion;
  const languages = await loadGrammars(sources, registry);
  const settings = { languages, keepNames: true, keepFiles, fixedFiles, entries, followsValues: true };
  return { ...criterion, settings, registry };
}

export class Program {
  readonly draft: Draft;
  /** In the draft's text. A file that is a library's as a whole is not parsed. */
  readonly libraries: readonly Span[];

  constructor(
    readonly slicer: Slicer,
    readonly sources: Sources,
  ) {
    const spans = sources.map((source) => slicer.librariesIn?.(source) ?? []);
    const isWhole = (index: number): boolean => totalLength(spans[index] ?? []) === (sources[index]?.text.length || -1);
    const parsed = sources.map((source, index) => (isWhole(index) ? { ...source, language: undefined } : source));
    this.draft = new Draft(parsed, slicer.settings);
    this.libraries = this.draft.files.flatMap((file, index) =>
      isWhole(index)
        ? file
        : (spans[index] ?? []).map(({ start, end }) => ({ start: file.start + start, end: file.start + end })),
    );
  }

  #asGiven(printed: Sources): Sources {
    const given = new Map(this.sources.map((source) => [source.path, source]));
    return printed.map((source) =>
      source.language ? source : { ...source, language: given.get(source.path)?.language },
    );
  }

  print(edit: Edit): Sources {
    return this.#asGiven(this.draft.print(edit));
  }

  after(edit: Edit): Program {
    return edit.length === 0 ? this : new Program(this.slicer, this.print(edit));
  }

  /** The files with probes in the user's own code. */
  probed(): Instrumented | undefined {
    const probed = this.draft.isOutlined
      ? undefined
      : instrumented(this.draft, this.slicer.registry, ({ node }) => !holds(this.libraries, node));
    return probed && { ...probed, sources: this.#asGiven(probed.sources) };
  }

  /** The draft with what an instrumented run has reported, if that is anything. */
  tracedBy(probed: Instrumented | undefined, report: string): Draft {
    const trace = probed?.read(report);
    return trace ? this.draft.withTrace(trace) : this.draft;
  }

  /** Asks what the program does, and goes on with a draft that knows. */
  traced(next: (draft: Draft) => Search<Sources>): Search<Sources> {
    const probed = this.probed();
    if (!probed) return next(this.draft);
    const ifAnswered = (report: string): Search<Sources> => next(this.tracedBy(probed, report));
    return [{ kind: "question", topic: TRACE, candidate: probed.sources, ifAnswered }];
  }
}
