// Which words of a tool's output may have come from its input.

export const WORD = /[\p{L}\p{N}_$]+/gu;

export interface InputWords {
  readonly has: (word: string) => boolean;
  /** Whether the input has these words in a row. */
  readonly hasInRow: (words: readonly string[]) => boolean;
}

/** The words of the inputs' names and contents. These are read only once a word is asked for, since they may be large. */
export function inputWords(names: readonly string[], contents?: () => readonly Uint8Array[]): InputWords {
  let text: string | undefined;
  let words: ReadonlySet<string> | undefined;
  const rows = new Map<string, boolean>();
  const read = (): string => {
    text ??= [...names, ...(contents?.() ?? []).map((bytes) => new TextDecoder().decode(bytes))].join("\n");
    return text;
  };
  return {
    has(word) {
      words ??= new Set(read().match(WORD));
      return words.has(word);
    },
    hasInRow(row) {
      const pattern = row.map((word) => word.replaceAll("$", "\\$")).join("\\W+");
      if (!rows.has(pattern)) rows.set(pattern, new RegExp(pattern).test(read()));
      return rows.get(pattern) === true;
    },
  };
}
