// A script's text with its $parameters filled in, still able to point at the place that the user wrote.
import { UserError } from "../../report/errors.js";
import type { Position } from "../graph/graph.js";

export type Parameters = ReadonlyMap<string, string>;

/** A file, or the part of one that is a macro's body. */
export interface Passage {
  readonly path: string;
  readonly text: string;
  readonly start?: number;
  readonly end?: number;
}

export interface Macro extends Passage {
  readonly parameters: readonly string[];
  readonly results: readonly string[];
}

export const STRING = /'(?:\\.|[^'\\\n])*'/.source;
const COMMENT = /--[^\n]*|\/\*[\s\S]*?\*\//.source;
const REFERENCE = /\\\$|\$\{([a-z_]\w*)\}|\$([a-z_]\w*)/gi;
const DIRECTIVE = `^[ \\t]*%(?<directive>default|declare)[ \\t]+(?<name>\\w+)[ \\t]+(?<value>${STRING}|"[^"\\n]*"|\`[^\`\\n]*\`|[^\\s;]+)[ \\t]*;?`;
const MACRO = /define\s+(?<macro>\w+)\s*\((?<parameters>[^()]*)\)\s*returns\s(?<results>[^{;]*)\{/.source;
const PIECE = new RegExp(
  `${DIRECTIVE}|${MACRO}|${COMMENT}|${STRING}|\`[^\`]*\`|${REFERENCE.source}|\\w+|[\\s\\S]`,
  "gim",
);

export const unquoted = (value: string): string => /^(['"])(.*)\1$/.exec(value)?.[2] ?? value;
const namesIn = (list = ""): string[] => list.replace(new RegExp(COMMENT, "g"), "").match(/\w+/g) ?? [];

export class ScriptText {
  /** Without comments, directives and macros, and with parameters filled in. */
  expanded = "";
  readonly macros = new Map<string, Macro>();
  readonly values: Map<string, string>;
  /** For each character of `expanded`, its offset in the file. */
  readonly #origins: number[] = [];

  /** Each of the `hidden` words gets another spelling, so that it cannot be taken for a parameter's value. */
  constructor(
    private readonly passage: Passage,
    given: Parameters,
    hidden: readonly string[] = [],
  ) {
    const { path, text, start = 0, end } = passage;
    this.values = new Map(given);
    let [depth, header]: [number, RegExpExecArray | undefined] = [0, undefined];
    for (const match of text.slice(start, end).matchAll(PIECE)) {
      const [piece, offset, { directive, name = "", value = "", macro }] = [
        match[0],
        start + match.index,
        match.groups ?? {},
      ];
      if (header) {
        depth += Number(piece === "{") - Number(piece === "}");
        if (depth > 0) continue;
        const { macro = "", parameters, results } = header.groups ?? {};
        const names = {
          parameters: namesIn(parameters),
          results: namesIn(results).filter((each) => !/^void$/i.test(each)),
        };
        this.macros.set(macro, { path, text, start: start + header.index + header[0].length, end: offset, ...names });
        header = undefined;
      } else if (macro) [depth, header] = [1, match];
      else if (directive) {
        // A value in backquotes is a shell command, which is never run: it has to be given.
        if (!value.startsWith("`") && (/declare/i.test(directive) || !this.values.has(name)))
          this.values.set(name, unquoted(this.#filled(value, offset + piece.lastIndexOf(value))));
      } else {
        const filled = /^(--|\/\*)/.test(piece)
          ? " "
          : hidden.includes(piece)
            ? `macro_${piece}`
            : this.#filled(piece, offset);
        this.expanded += filled;
        for (let index = 0; index < filled.length; index++) this.#origins.push(offset);
      }
    }
    if (header) throw this.errorAt(this.#positionOf(start + header.index), "this macro has no closing brace");
  }

  #filled(text: string, offset: number): string {
    return text.replace(REFERENCE, (_, braced: string | undefined, bare: string | undefined, index: number) => {
      const name = braced ?? bare;
      const value = name === undefined ? "$" : this.values.get(name);
      if (value !== undefined) return value;
      throw this.errorAt(this.#positionOf(offset + index), `$${name} has no value. Give it one with -p ${name}=VALUE`);
    });
  }

  #positionOf(offset: number): Position {
    const lines = this.passage.text.slice(0, offset).split(/\r\n?|\n/);
    return { file: this.passage.path, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  }

  /** Where a character of `expanded` was written. */
  position(index: number): Position {
    return this.#positionOf(this.#origins[index] ?? this.passage.end ?? this.passage.text.trimEnd().length);
  }

  errorAt({ file, line, column }: Position, message: string): UserError {
    const source = (this.passage.text.split(/\r\n?|\n/)[line - 1] ?? "").replaceAll("\t", " ");
    const start = Math.max(0, column - 100);
    const excerpt = `  ${source.slice(start, start + 160)}\n  ${" ".repeat(column - 1 - start)}^`;
    return new UserError(`${file}:${line}:${column}: ${message}\n${excerpt}`);
  }
}
