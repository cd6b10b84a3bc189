// What has been holding in this run, by kind of edit.

/** Something that edits have in common, such as their pass, or that they leave a function undeclared. */
export interface Trait {
  readonly name: string;
  /** How much the starting guess weighs, in kept edits. It is small where tests tend to take all or none. */
  readonly weight: number;
}

interface Tally {
  readonly kept: number;
  /** How many edits would have been kept if the trait made no difference. */
  readonly expected: number;
}

export type TrackRecord = ReadonlyMap<string, Tally>;

/** Older outcomes count for less, since what holds changes as the input shrinks. */
const FADING = 0.97;

/** How much more often than expected the edits with a trait have held. */
export function factorOf(record: TrackRecord, { name, weight }: Trait): number {
  const tally = record.get(name);
  return tally ? (tally.kept + weight) / (tally.expected + weight) : 1;
}

/** The record with the outcome of an edit whose chance, with all its traits counted, was `chance`. */
export function recorded(record: TrackRecord, traits: readonly Trait[], chance: number, held: boolean): TrackRecord {
  const next = new Map(record);
  for (const trait of traits) {
    const { kept = 0, expected = 0 } = record.get(trait.name) ?? {};
    next.set(trait.name, {
      kept: FADING * kept + Number(held),
      expected: FADING * expected + Math.min(1, chance / factorOf(record, trait)),
    });
  }
  return next;
}
