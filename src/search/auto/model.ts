/*
 * auto's model: how likely an edit is to keep the bug. It is Bayesian, in the manner of Probabilistic Delta Debugging
 * (Wang and others, 2021), with three sources of evidence.
 *
 * 1. Marks. An edit holds if the text that it takes is not needed, and the edit is sound. So a failure says, by Bayes'
 *    rule, that its text holds something needed, and each later edit loses chance by the share of that text it takes.
 * 2. Traits. For each thing that edits have in common, such as their pass, a gamma-Poisson estimate of how much more
 *    often than expected they have held.
 * 3. Siblings: edits of one pass on text of one shape. They mostly hold or fail together, so their beta-binomial
 *    estimate has a prior that one outcome outweighs.
 *
 * The constants are tuned on the benchmark, unless their comments derive them.
 */
import { type Effect, effectOf } from "../../passes/pass.js";
import type { Draft } from "../../syntax/draft.js";
import type { Edit } from "../../text/edit.js";
import { nonBlankLength } from "../../text/order.js";
import type { Span } from "../../text/spans.js";
import { isNear, type Mark, Marks, sharedBy } from "./marks.js";
import { familyOf, type Move, REMOVAL, takesAway } from "./moves.js";

/** How likely an edit is to hold if the text that it changes is not needed. */
const SOUNDNESS: Readonly<Record<Effect, number>> = {
  pruned: 0.97,
  replaced: 0.8,
  unwrapped: 0.8,
  bypassed: 0.8,
  cut: 0.9,
  rewritten: 0.95,
  respelled: 0.99,
};
/** Nothing is certain before it has been run. */
const MOST_CHANCE = 0.95;

/** How likely a failed edit is to hold once everything around it has changed. */
const SECOND_CHANCE = 0.25;
/** Two things can be needed only by each other, so no amount of marks rules out an edit that was never tried. */
const LEAST_LIKELIHOOD = 0.01;
/** An edit that takes more needed places than this is seldom worth a last try. */
const MOST_SWEPT_MARKS = 3;
/** In a draft of up to this size, a failure seldom lies in other text than the edit's. So nothing with a fresh mark is unwrapped. */
const TINY_DRAFT = 100;
/** A mark that is this sure counts as showing that its text is needed. */
export const SURE = 0.5;
/** An edit that takes a part of a mark is suspect if that alone makes it this likely to fail. */
const LEAST_RISK = 0.25;
/** A change within this many units of a failed edit makes it worth another try, and leaves this much of its freshness. */
const NEAR_CHANGE = { distance: 2, freshness: 0.7 };
/** A mark in many places is forgotten once smaller ones account for all but this share of it. */
const LEAST_UNEXPLAINED = 0.1;
/** A mark is forgotten once an edit has replaced all of its text but this much: it was not needed after all. */
export const REMNANT = 2;

/** Before any run, how likely a test is to put up with a name that is not declared, and with a syntax error. */
const TOLERANCE = { dangling: 0.4, syntax: 0.15 };
/** What each trait's prior weighs, in edits that held. A test minds a flaw always or never, so that prior is light. */
const PRIOR_WEIGHT = { pass: 3, subject: 1.5, precedent: 1, flaw: 0.15 };
/** With each step the earlier outcomes of a trait count this much, since what holds changes as the input shrinks. */
const FADING = 0.97;

/** What the prior for siblings weighs, in outcomes. After one success, it lets some thirty be tried at even odds. */
const SIBLING_PRIOR_WEIGHT = 0.05;
/** Longer text has no shape worth comparing, so all edits of it by one pass on one type of node are siblings. */
const LONGEST_SHAPE = 200;
/** After this many siblings have failed and none has held, the others are taken to fail too. */
const HOPELESS_SIBLINGS = 6;
/** All renamings of one kind are siblings. They start in bulk, where one name spoils many, so more have to fail. */
const HOPELESS_RENAMINGS = 10;
/** After this many long shots in a row have failed, the others are not tried. */
const HOPELESS_LONG_SHOTS = 6;

/** What a failed edit says of its text. */
export interface Belief {
  readonly family: string;
  /** The edit only gave words other names, so it is their spelling that is needed. */
  readonly isOfSpelling?: boolean;
  /** Tells apart edits that change the same text. */
  readonly signature: string;
  /** How sure it is that the text holds something needed, and that the edit did not fail for another reason. */
  readonly strength: number;
  /** The share of that which no smaller mark inside this one accounts for. */
  readonly unexplained: number;
  /** Falls from 1 as the text around the mark changes. */
  readonly freshness: number;
  /** The edit was never run: it only failed to parse. */
  readonly refused: boolean;
}

interface Trait {
  readonly name: string;
  readonly weight: number;
}

/** All that the search has learned. */
export interface Model {
  readonly marks: Marks<Belief>;
  /** For each trait, the edits that held, and how many would have if the trait made no difference. */
  readonly traits: ReadonlyMap<string, { readonly held: number; readonly expected: number }>;
  readonly siblings: ReadonlyMap<string, { readonly held: number; readonly failed: number }>;
  /** How many long shots have failed since one held. */
  readonly misses: number;
}

export interface Estimate {
  readonly move: Move;
  readonly chance: number;
  /** The chance again, but with little regard for how other edits have fared. A bad streak must not end the search. */
  readonly hope: number;
  /** How far the edit deserves a last try, when none is left that is likely. */
  readonly lastHope: number;
  /** The edit is remembered not to parse. */
  readonly refused: boolean;
  /** The kinds of the names that the edit leaves undeclared. */
  readonly dangling: readonly string[];
  /** The same for siblings, and only for them. */
  readonly kin: string;
  /** Its siblings change text of the same shape, and not merely text that is as long. */
  readonly hasShape: boolean;
  /** The mark that lowers its chance the most, of those that it takes a good part of, but not all. */
  readonly suspect: Span | undefined;
  readonly traits: readonly Trait[];
  /** What a failure would make believed. */
  readonly ifFailed: Belief;
}

/** Before any run, all that is known is that the input as a whole is needed. */
export function priorOf(draft: Draft): Model {
  const belief = { family: REMOVAL, signature: "", strength: 1, unexplained: 1, freshness: 1, refused: false };
  const marks = Marks.none<Belief>(draft).with(draft.files, belief, (outer) => outer);
  return { marks, traits: new Map(), siblings: new Map(), misses: 0 };
}

interface Evidence {
  /** Scales the chance of the edit. */
  readonly likelihood: number;
  /** Whether the same edit failed before, or one that took away no more than this one does. */
  readonly precedent: "same" | "inside" | undefined;
  /** How much has changed since the same edit failed, from 0 for nothing to 1 for an edit that was never run. */
  readonly novelty: number;
  /** How many marks that lie apart from each other show that it takes needed text. */
  readonly needed: number;
  /** One of those marks is fresh. */
  readonly isSureOfNeed: boolean;
  readonly refused: boolean;
  readonly suspect: Estimate["suspect"];
}

const retryChance = (freshness: number): number => SECOND_CHANCE * (1 - freshness);

/** The most of some spans that do not overlap. */
export function mostApart(spans: readonly Span[]): number {
  let [count, reached] = [0, 0];
  for (const { start, end } of spans.toSorted((a, b) => a.end - b.end)) {
    if (start >= reached) [count, reached] = [count + 1, end];
  }
  return count;
}

function evidenceOn({ edit, pass }: Move, family: string, signature: string, marks: Marks<Belief>): Evidence {
  const extent = marks.extentOf(edit);
  let [likelihood, freshness, refused, isSureOfNeed] = [1, -1, false, false];
  const covered: Span[] = [];
  let [suspect, mostRisk]: [Span | undefined, number] = [undefined, LEAST_RISK];
  for (const { extent: marked, belief } of marks.around(extent)) {
    // A word that cannot be renamed will hardly do without some of its letters, or all of them.
    const isTelling = belief.family === family || (belief.isOfSpelling && pass.stage === "lexical");
    const shared = isTelling ? sharedBy(extent, marked) : 0;
    if (shared === 0) continue;
    const strength = belief.strength * (1 - retryChance(belief.freshness));
    if (shared < marked.length) {
      const risk = (strength * belief.unexplained * shared) / marked.length;
      if (risk > mostRisk) [suspect, mostRisk] = [marked, risk];
      likelihood *= 1 - risk;
      continue;
    }
    likelihood *= 1 - strength;
    if (belief.strength > SURE) covered.push(marked);
    isSureOfNeed ||= belief.strength > SURE && belief.freshness > SURE;
    if (shared !== extent.length || belief.signature !== signature) continue;
    if (belief.refused) refused = true;
    else freshness = Math.max(freshness, belief.freshness);
  }
  const needed = mostApart(covered);
  return freshness < 0
    ? {
        likelihood: Math.max(likelihood, LEAST_LIKELIHOOD),
        precedent: needed > 0 ? "inside" : undefined,
        novelty: 1,
        needed,
        isSureOfNeed,
        refused,
        suspect,
      }
    : {
        likelihood: Math.min(likelihood, retryChance(freshness)),
        precedent: "same",
        novelty: 1 - freshness,
        refused,
        needed,
        isSureOfNeed,
        suspect,
      };
}

/** How much more often than expected the edits with a trait have held. */
function liftOf(traits: Model["traits"], { name, weight }: Trait): number {
  const tally = traits.get(name);
  return tally ? (tally.held + weight) / (tally.expected + weight) : 1;
}

/** What an edit takes and writes, less its words and its white space. */
export function shapeOf(edit: Edit, text: string): string {
  let shape = "";
  for (const splice of edit) {
    if (shape.length + splice.end - splice.start + splice.text.length > LONGEST_SHAPE) return "";
    shape += `${text.slice(splice.start, splice.end)}\0${splice.text}\0`;
  }
  return shape.replace(/[\w$]+/g, "a").replace(/\s+/g, "");
}

export function estimate(move: Move, draft: Draft, { marks, traits, siblings, misses }: Model): Estimate {
  const { pass, edit, variant, boost } = move;
  const family = familyOf(pass, variant);
  const dangling = move.dangling ?? (takesAway(pass) ? [...draft.names.danglingKinds(edit)] : []);
  // An edit that no longer leaves a name dangling is a new edit.
  const signature = `${takesAway(pass) ? edit.map(({ text }) => text.trim()).join("") : ""} ${dangling}`;
  const { likelihood, precedent, novelty, refused, needed, isSureOfNeed, ...evidence } = evidenceOn(
    move,
    family,
    signature,
    marks,
  );
  // Other edits spare the heart of their text, so its share of a mark says little.
  const suspect = pass.effect === "pruned" ? evidence.suspect : undefined;

  const flaws = dangling.map((kind) => ({
    name: `dangling ${kind}`,
    weight: PRIOR_WEIGHT.flaw,
    usual: TOLERANCE.dangling,
  }));
  if (move.faulty || refused) flaws.push({ name: "syntax", weight: PRIOR_WEIGHT.flaw, usual: TOLERANCE.syntax });
  const tolerance = flaws.reduce((product, flaw) => product * Math.min(1, flaw.usual * liftOf(traits, flaw)), 1);
  const kind = `${pass.name} ${variant} ${move.subject}`;
  const habits: Trait[] = [
    { name: `${pass.name} ${variant}`, weight: PRIOR_WEIGHT.pass },
    { name: kind, weight: PRIOR_WEIGHT.subject },
    ...(precedent ? [{ name: precedent, weight: PRIOR_WEIGHT.precedent }] : []),
  ];
  const shape = shapeOf(edit, draft.text);
  const isRenaming = move.renames !== undefined;
  const kin = isRenaming ? family : `${kind} ${precedent} ${dangling} ${shape} ${suspect === undefined}`;
  const { held = 0, failed = 0 } = siblings.get(kin) ?? {};
  const isHopeless = held === 0 && failed >= (isRenaming ? HOPELESS_RENAMINGS : HOPELESS_SIBLINGS);
  const isGivenUp = pass.isLongShot && misses >= HOPELESS_LONG_SHOTS;
  const outlook = isGivenUp ? 0 : isHopeless ? SIBLING_PRIOR_WEIGHT / failed : 1;

  const unneeded = Math.min(MOST_CHANCE, pass.chance * boost * likelihood);
  const learned = habits.reduce((product, habit) => product * liftOf(traits, habit), unneeded);
  const isRuledOut = pass.effect === "unwrapped" && isSureOfNeed && marks.size <= TINY_DRAFT;
  const sound = SOUNDNESS[effectOf(pass)] * tolerance * Math.min(1, Math.sqrt(boost));
  // A name that the test needed stays needed, whatever else changes.
  const isRenamedAgain = pass.effect === "respelled" && precedent === "same";
  // The parts of one node may all need each other, so a removal that was never run always gets its try.
  const isPlausible = needed <= MOST_SWEPT_MARKS || (pass.effect === "pruned" && precedent !== "same");
  const isSwept = !move.isBulk && !pass.isNotSwept && pass.effect !== "respelled" && pass.effect !== "cut";
  const isSweepable = !isRuledOut && isSwept && isPlausible && tolerance > TOLERANCE.syntax;
  // Bayes' rule: of the ways to fail, the share in which the text is needed.
  const strength = (sound * (1 - unneeded)) / (1 - unneeded * sound);
  return {
    move,
    chance: Math.min(MOST_CHANCE, learned) * tolerance * outlook,
    hope:
      isRenamedAgain || isRuledOut
        ? 0
        : Math.max(learned, pass.effect === "cut" ? 0 : unneeded / 2) * tolerance * outlook,
    lastHope: isSweepable ? novelty * pass.chance * boost * tolerance * outlook : 0,
    refused,
    dangling,
    kin,
    hasShape: shape !== "" && !isRenaming,
    suspect,
    traits: [...flaws, ...habits],
    ifFailed: {
      family,
      isOfSpelling: pass.effect === "respelled",
      signature,
      strength,
      unexplained: 1,
      freshness: 1,
      refused: false,
    },
  };
}

interface Siblings {
  /** How many have had an outcome. */
  readonly tried: number;
  /** How likely that makes each of the others to hold. */
  readonly chance: number;
  /** How many more may fail before the others are taken to fail too. */
  readonly patience: number;
}

export function siblingsOf({ kin, chance }: Estimate, { siblings }: Model): Siblings {
  const { held = 0, failed = 0 } = siblings.get(kin) ?? {};
  return {
    tried: held + failed,
    patience: held === 0 ? HOPELESS_SIBLINGS - failed : Number.POSITIVE_INFINITY,
    chance: (held + SIBLING_PRIOR_WEIGHT * chance) / (held + failed + SIBLING_PRIOR_WEIGHT),
  };
}

/** The model with the outcomes of some trials counted. Each trial is of one edit, or of siblings together. */
function counted(model: Model, trials: readonly (readonly Estimate[])[], held: boolean): Model {
  const [traits, siblings] = [new Map(model.traits), new Map(model.siblings)];
  for (const members of trials) {
    const { kin, chance, traits: own } = members[0] as Estimate;
    // That siblings fail together says only that one of them does.
    for (const trait of held || members.length === 1 ? own : []) {
      const tally = traits.get(trait.name) ?? { held: 0, expected: 0 };
      const fading = traits.get(trait.name) === model.traits.get(trait.name) ? FADING : 1;
      traits.set(trait.name, {
        held: fading * tally.held + Number(held),
        expected: fading * tally.expected + Math.min(1, chance / liftOf(model.traits, trait)),
      });
    }
    const tally = siblings.get(kin) ?? { held: 0, failed: 0 };
    siblings.set(kin, held ? { ...tally, held: tally.held + members.length } : { ...tally, failed: tally.failed + 1 });
  }
  const shots = trials.filter(([first]) => first?.move.pass.isLongShot).length;
  const misses = held && shots > 0 ? 0 : model.misses + shots;
  return { ...model, traits, siblings, misses };
}

function marked(marks: Marks<Belief>, spans: readonly Span[], belief: Belief): Marks<Belief> {
  return marks.with(spans, belief, (outer) =>
    outer.family === belief.family ? { ...outer, unexplained: outer.unexplained * (1 - belief.strength) } : outer,
  );
}

export function afterFailures(model: Model, trials: readonly (readonly Estimate[])[]): Model {
  const alone = trials.flatMap((members) => (members.length === 1 ? members : []));
  const marks = alone.reduce((sofar, { move, ifFailed }) => marked(sofar, move.edit, ifFailed), model.marks);
  return { ...counted(model, trials, false), marks };
}

/** An edit that does not parse is remembered, and nothing is concluded from it. */
export const afterRefusal = (model: Model, { move, ifFailed }: Estimate): Model => ({
  ...model,
  marks: marked(model.marks, move.edit, { ...ifFailed, strength: 0, refused: true }),
});

/** The model of `next`, which the trials' edits made together, as `merged`. */
export function afterSuccesses(
  model: Model,
  trials: readonly (readonly Estimate[])[],
  merged: Edit,
  next: Draft,
): Model {
  const { marks } = model;
  const moves = trials.flat().map(({ move }) => move);
  // New names give no reason to try anything again.
  const isNeutral = moves.every(({ pass }) => pass.effect === "respelled");
  const change = marks.extentOf(merged);
  const replaced = marks.extentOf(isNeutral ? [] : merged.filter(({ text }) => text.trim() !== ""));
  const shrinkage = Math.max(
    1,
    merged.reduce((left, { text }) => left - nonBlankLength(text), change.length),
  );
  const revise = ({ spans, extent, belief }: Mark<Belief>, lengthLeft: number): Belief | undefined => {
    const [inside, near] = [sharedBy(change, extent), isNear(extent, change, NEAR_CHANGE.distance)];
    if (belief.refused ? near || inside > 0 : spans.length > 2 && belief.unexplained < LEAST_UNEXPLAINED)
      return undefined;
    if (lengthLeft <= REMNANT && sharedBy(replaced, extent) > 0) return undefined;
    // The share of the text outside the mark that has gone.
    const share = Math.min(shrinkage, change.length - inside) / Math.max(1, marks.size - extent.length);
    const kept = isNeutral ? 1 : Math.max(0, 1 - share) * (near ? NEAR_CHANGE.freshness : 1);
    return { ...belief, freshness: belief.freshness * kept };
  };
  const edits = moves.map(({ edit }) => edit);
  const [{ traits, siblings, misses }, moved] = [
    counted(model, trials, true),
    marks.after(edits, merged, next, revise),
  ];
  // What made siblings fail may have gone with the text.
  const left = Math.min(1, moved.size / marks.size);
  const faded = Array.from(
    siblings,
    ([kin, { held, failed }]) => [kin, { held, failed: held === 0 ? failed * left : failed }] as const,
  );
  return { traits, siblings: new Map(faded), marks: moved, misses: misses * left };
}
