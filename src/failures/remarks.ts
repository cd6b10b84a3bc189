// What a tool says besides its failure's first line. The tool's own words must stay, and those of the input are free.
import { placeIn } from "./frames.js";
import { type InputWords, inputWords, WORD } from "./input-words.js";
import { normalize, withoutMeasures } from "./normalize.js";
import { type Ownership, toolPlace } from "./ownership.js";

/** One line, or several that differ only in the input's words. */
export interface Remark {
  /** For a person to read. */
  readonly text: string;
  /** The tool's own words, in order. */
  readonly fixed: readonly string[];
  /** The words that the input has too. */
  readonly free: readonly string[];
  /** Other words differ from run to run, so any line that has the fixed ones will do. */
  readonly isOpen?: boolean;
}

export interface Remarks {
  /** The rest of the failure's message. None of it may go, and nothing may join it. */
  readonly details?: readonly Remark[];
  /** The rest of the output, such as progress. It may go as the input shrinks, but may not give way to something new. */
  readonly context?: readonly Remark[] | undefined;
}

/** What `normalize` has put in the place of a name or a number. */
const MASKED = /<input>|<tmp>|\b(?:0x)?N\b/g;
/** The word after a count, and its ending that changes with that. */
const COUNTED = /(?<=\bN )(\p{L}+?)(?:ies|y|e?s|e)?\b/gu;
/** A large input has most English words somewhere. This many that it lacks in a row are the tool's own sentence. */
const SENTENCE = /\b[A-Za-z][a-z]+(?: [a-z]{2,}){2,}\b/g;
/** A line that is said of each name in the input would store them all. */
const MOST_FREE_WORDS = 100;

function remarkOf(line: string, ownership: Ownership, input: InputWords): Remark {
  const said = withoutMeasures(normalize(line, ownership.names));
  const stems = said.replace(COUNTED, (word, stem: string) => (input.has(word) ? "" : stem));
  const words = stems.replace(MASKED, "").match(WORD) ?? [];
  const sentences = (said.match(SENTENCE) ?? []).map((sentence) => sentence.split(" "));
  const byChance = sentences.filter((sentence) => sentence.every(input.has) && !input.hasInRow(sentence)).flat();
  const isFree = (word: string): boolean => input.has(word) && !byChance.includes(word);
  const place = toolPlace(placeIn(line), ownership);
  return {
    text: [said, ...place].join(" "),
    fixed: [...words.filter((word) => !isFree(word)), ...place],
    free: words.filter(isFree),
  };
}

/** Reads lines as remarks, each kind once. */
export function remarkReader(ownership: Ownership): (lines: readonly string[]) => Remark[] {
  const input = inputWords(ownership.names, ownership.contents);
  return (lines) => {
    const kinds = new Map<string, Remark>();
    for (const line of new Set(lines)) {
      const remark = remarkOf(line, ownership, input);
      const first = kinds.get(kindOf(remark)) ?? remark;
      const free = [...new Set([...first.free, ...remark.free])].slice(0, MOST_FREE_WORDS);
      if (remark.fixed.length + free.length > 0) kinds.set(kindOf(remark), { ...first, free });
    }
    return [...kinds.values()];
  };
}

export const kindOf = ({ fixed }: Remark): string => fixed.join(" ");

/** Whether a remark has words of the tool's, and is not all the input's. */
export const isTelling = ({ fixed }: Remark): boolean => fixed.length > 0;

const holds = ({ fixed, free }: Remark, word: string): boolean => fixed.includes(word) || free.includes(word);

function isAlike(a: Remark, b: Remark): boolean {
  if (a.isOpen || b.isOpen) return (a.isOpen ? a : b).fixed.every((word) => holds(a.isOpen ? b : a, word));
  const wordsOf = (one: Remark, other: Remark): string =>
    one.fixed.filter((word) => !other.free.includes(word)).join(" ");
  return wordsOf(a, b) === wordsOf(b, a);
}

const allOf = ({ details = [], context = [] }: Remarks): Remark[] => [...details, ...context];

/** The remarks that are like none of the others. */
const unmatched = (remarks: readonly Remark[] = [], others: readonly Remark[]): Remark[] =>
  remarks.filter((remark) => isTelling(remark) && !others.some((other) => isAlike(remark, other)));

/** Whether one output has details, or words in its context, that the other lacks. */
function surplusOf(one: Remarks, other: Remarks): { readonly details: boolean; readonly context: boolean } {
  const known = allOf(other);
  const hasNewWord = ({ fixed }: Remark): boolean => fixed.some((word) => !known.some((each) => holds(each, word)));
  return {
    details: unmatched(one.details, known).length > 0,
    context: other.context !== undefined && unmatched(one.context, known).some(hasNewWord),
  };
}

export function sameRemarks(learned: Remarks, seen: Remarks): boolean {
  const [lost, added] = [surplusOf(learned, seen), surplusOf(seen, learned)];
  return !lost.details && !added.details && !(lost.context && added.context);
}

/** What two runs on one input have both said. A line that differs keeps the words that it shares with its nearest. */
export function commonRemarks(first: Remarks, second: Remarks): Remarks {
  const common = (ours: readonly Remark[] = [], theirs: readonly Remark[] = []): Remark[] => {
    const [lost, added] = [unmatched(ours, allOf(second)), unmatched(theirs, allOf(first))];
    const opened = (remark: Remark, others: readonly Remark[]): Remark => {
      const shared = others.map((other) => remark.fixed.filter((word) => holds(other, word)));
      const [fixed = []] = shared.sort((a, b) => b.length - a.length);
      return { ...remark, text: `${fixed.join(" ")} …`, fixed, isOpen: true };
    };
    const kept = ours.map((remark) => (lost.includes(remark) ? opened(remark, added) : remark));
    return lost.length > 0 ? kept : [...kept, ...added.map((remark) => opened(remark, []))];
  };
  return {
    ...((first.details || second.details) && { details: common(first.details, second.details) }),
    ...(first.context && { context: common(first.context, second.context) }),
  };
}
