import TinyQueue from "tinyqueue";
import type { Registry } from "../../passes/definition.js";
import { COMMON_PASSES, COMMON_PASSES_IF_EXECUTED } from "../../passes/index.js";
import {
  type Choice,
  effectOf,
  type Offer,
  type Pass,
  type Proposal,
  REWRITE_REACH,
  STAGES,
  type Stage,
} from "../../passes/pass.js";
import type { Draft } from "../../syntax/draft.js";
import { findAll, type Node } from "../../syntax/tree.js";
import { firstEndingAfter, holds, lengthOf, type Span, totalLength } from "../../text/spans.js";
import { middleOf } from "../halve.js";
import { type Model, shapeOf } from "./model.js";
import { familyOf, gainOf, type Move, moveOf, REMOVAL, stageOf, takesAway } from "./moves.js";
import { edgesWithin, neededAmong, scatteredPlaces } from "./needs.js";
import { retentionOf } from "./retention.js";

export interface Rank {
  readonly stage: Stage;
  /** Unlikely edits wait for the end of their stage, whatever they would gain. */
  readonly doubtful?: boolean;
  /** Gain times chance, or for what is not worked out yet, a bound on that. */
  readonly worth: number;
}

const levelOf = ({ stage, doubtful = false }: Rank): number => 2 * STAGES.indexOf(stage) + Number(doubtful);

/** A rank as two numbers. */
interface Place {
  readonly level: number;
  readonly worth: number;
}

const placeOf = (rank: Rank): Place => ({ level: levelOf(rank), worth: rank.worth });
const comesBefore = (a: Place, b: Place): boolean => (a.level - b.level || b.worth - a.worth) < 0;

interface Entry extends Place {
  /** Breaks ties, so that the order is the same everywhere. */
  readonly serial: number;
  /** A move, or the work of finding more. */
  readonly item: Move | (() => void);
  /** The text within which that work looks. */
  readonly within: Span | undefined;
}

/** A child ranks below its parent, even at the same size, so that a long chain of nodes is not opened all at once. */
const DESCENT = 0.93;

/** Finding what the names in this much text retain takes about as long as working out one edit. */
const UNITS_PER_EFFORT = 250;

/** Like edits are looked for among so many, and in text that is at most so many times as long as the first's. */
const MOST_LIKE_PLACES = 3000;
const LIKE_LENGTH = 4;

/** A list of this many parts is halved at the edge of a mark, if one lies within this share of it from the middle. */
const LEAST_ALIGNED = 4;
const EDGE_REACH = 0.4;

/** Late rewrites below this chance seldom hold together, so up to this many parts are each tried alone. */
const UNLIKELY = { chance: 0.5, parts: 8 };

/** The edits that a draft offers, the most promising first. Nodes and lists are opened only when their turn may have come. */
export class MoveQueue {
  readonly #queue = new TinyQueue<Entry>(
    [],
    (a, b) => a.level - b.level || Number(b.worth > a.worth) - Number(b.worth < a.worth) || b.serial - a.serial,
  );
  readonly #passesByType = new Map<string, readonly Pass[]>();
  #serial = 0;
  #effort = 0;
  #hasRetainers = false;
  #isScattered: boolean | undefined;
  #retainedBy: (spans: readonly Span[]) => number = () => 0;
  #spared: { readonly covers: (span: Span) => boolean; readonly entries: Entry[] } | undefined;

  constructor(
    readonly draft: Draft,
    readonly model: Model,
    readonly registry: Registry,
  ) {}

  /** How many edits have been worked out so far, as a measure of what that has cost. */
  get effort(): number {
    return this.#effort + (this.#hasRetainers ? this.draft.text.length / UNITS_PER_EFFORT : 0);
  }

  get #common(): readonly Pass[] {
    return this.draft.settings.isExecuted ? COMMON_PASSES_IF_EXECUTED : COMMON_PASSES;
  }

  /** Those of all the draft's languages. */
  get passes(): readonly Pass[] {
    const { languages } = this.draft.settings;
    const own = this.registry.flatMap(({ name, passes = [] }) => (languages.has(name) ? passes : []));
    return [...new Set([...this.#common, ...own])];
  }

  /** Takes in all that the passes offer, given the answers to their inquiries. */
  open(answers?: ReadonlyMap<string, string>): this {
    const { draft, passes } = this;
    this.#retainedBy = retentionOf(draft, this.registry);
    for (const stage of STAGES) {
      const staged = passes.filter((pass) => (pass.stage ?? "structure") === stage);
      if (staged.length === 0) continue;
      this.add({ stage, worth: Number.POSITIVE_INFINITY }, () => {
        for (const pass of staged.filter(({ on }) => on === "root")) {
          const reach = effectOf(pass) === "rewritten" && !pass.isUrgent ? REWRITE_REACH : Number.POSITIVE_INFINITY;
          this.#offer([{ reach, offers: () => pass.offers(draft.root, draft, answers?.get(pass.name)) }], pass, "");
        }
        if (stage !== "bulk") this.#visit(draft.root, stage, Number.POSITIVE_INFINITY);
      });
    }
    return this;
  }

  add(rank: Rank, item: Entry["item"], within?: Span): void {
    this.#queue.push({ worth: rank.worth, item, within, level: levelOf(rank), serial: this.#serial++ });
  }

  /** Whether nothing on the queue may come before `rank`, nor does `floor`. */
  isBest(rank: Rank, floor?: Rank): boolean {
    const [own, best] = [placeOf(rank), this.#queue.peek()];
    return !(best && comesBefore(best, own)) && !(floor && comesBefore(placeOf(floor), own));
  }

  /** The move with the best bound, unless that is below `floor`. */
  next(floor?: Rank): Move | undefined {
    const last = floor && placeOf(floor);
    for (let entry = this.#queue.peek(); entry && !(last && comesBefore(last, entry)); entry = this.#queue.peek()) {
      this.#queue.pop();
      if (typeof entry.item !== "function") return entry.item;
      if (entry.within && this.#spared?.covers(entry.within)) this.#spared.entries.push(entry);
      else entry.item();
    }
    return undefined;
  }

  /** While `work` takes moves, the nodes whose text is covered are left unopened. */
  sparing(covers: (span: Span) => boolean, work: () => void): void {
    const entries: Entry[] = [];
    this.#spared = { covers, entries };
    work();
    this.#spared = undefined;
    for (const entry of entries) this.#queue.push(entry);
  }

  /** The moves that a move's pass makes of text of the same shape, wherever they rank. They are not put on the queue. */
  *movesLike({ pass, subject, variant, edit }: Move): Generator<Move> {
    const { draft } = this;
    const shape = shapeOf(edit, draft.text);
    const length = totalLength(edit);
    const proposalsIn = (offer: Offer): Proposal[] => {
      if ("edit" in offer) return [offer];
      if (!("parts" in offer) || offer.renames) return [];
      const parts = offer.parts.filter((part) => lengthOf(part) <= LIKE_LENGTH * length);
      return parts
        .slice(0, MOST_LIKE_PLACES)
        .map((part) => ({ ...offer, edit: offer.combine([part]), repair: undefined }));
    };
    const isPlace = (node: Node): boolean => node.type === subject && node.named && !holds(draft.locked, node);
    let places = 0;
    for (const node of pass.on === "root" ? [] : findAll(draft.root, isPlace)) {
      for (const proposal of Array.from(pass.offers(node, draft), proposalsIn).flat()) {
        if (places++ > MOST_LIKE_PLACES) return;
        if ((proposal.variant ?? "") !== variant || proposal.frees) continue;
        const completed = this.#completed(proposal, pass);
        if (shapeOf(completed.edit, draft.text) === shape) yield moveOf(completed, pass, subject);
      }
    }
  }

  #passesFor(node: Node, stage: Stage): readonly Pass[] {
    const key = `${stage} ${node.language} ${node.type}`;
    const passes =
      this.#passesByType.get(key) ??
      [...this.#common, ...(this.registry.find(({ name }) => name === node.language)?.passes ?? [])].filter(
        (pass) => (pass.stage ?? "structure") === stage && pass.on !== "root" && (pass.on?.includes(node.type) ?? true),
      );
    this.#passesByType.set(key, passes);
    return passes;
  }

  #rankOf(pass: Pass, worth: number): Rank {
    return { stage: stageOf(pass, worth, this.model.marks.size), worth };
  }

  /** The most that taking a span away can gain. */
  #weightOf(span: Span): number {
    return lengthOf(this.model.marks.ruler(span)) + this.#retainedBy([span]);
  }

  #visit(node: Node, stage: Stage, bound: number): void {
    // Every edit there would be refused, and a held manifest can be far larger than the code that is left.
    if (holds(this.draft.locked, node)) return;
    const worth = Math.min(bound, this.#weightOf(node));
    this.add(
      { stage, worth },
      () => {
        for (const pass of this.#passesFor(node, stage)) this.#offer(pass.offers(node, this.draft), pass, node.type);
        for (const inner of node.children) if (inner.named) this.#visit(inner, stage, DESCENT * worth);
      },
      node,
    );
  }

  #offer(offers: Iterable<Offer>, pass: Pass, subject: string): void {
    if (this.draft.settings.skippedPasses?.includes(pass.name)) return;
    for (const offer of offers) {
      if ("edit" in offer) this.propose(moveOf(this.#completed(offer, pass), pass, subject));
      else if ("parts" in offer) this.#choose(offer, pass, subject);
      else this.add(this.#rankOf(pass, offer.reach), () => this.#offer(offer.offers(), pass, subject));
    }
  }

  #completed(proposal: Proposal, { effect }: Pass): Proposal {
    const { draft, registry } = this;
    if (effect === "cut" || effect === "respelled") return proposal;
    const edit = registry.reduce(
      (sofar, { name, complete }) => (complete && draft.settings.languages.has(name) ? complete(sofar, draft) : sofar),
      proposal.edit,
    );
    return edit === proposal.edit ? proposal : { ...proposal, edit };
  }

  /** Returns the move's gain. */
  propose(offered: Move): number {
    this.#effort++;
    const losesMentions = takesAway(offered.pass) || offered.pass.effect === "bypassed";
    const retained = offered.retained ?? (losesMentions ? this.#retainedBy(offered.edit) : 0);
    this.#hasRetainers ||= retained > 0 && offered.retained === undefined;
    const move = retained > 0 ? { ...offered, retained } : offered;
    const worth = move.edit.length > 0 ? gainOf(move, this.model.marks.ruler) : 0;
    if (worth > 0) this.add(this.#rankOf(move.pass, worth), move);
    return worth;
  }

  /** Where to halve some parts. Where much must stay, that is at the edge of a mark, so that a half tells of one place only. */
  #cutOf(parts: readonly Span[], weights: readonly number[], family: string): number {
    const { ruler } = this.model.marks;
    const middle = middleOf(weights);
    if (family !== REMOVAL || parts.length < LEAST_ALIGNED) return middle;
    this.#isScattered ??= scatteredPlaces(this.model) !== undefined;
    if (!this.#isScattered) return middle;
    const edges = edgesWithin({ start: (parts[0] as Span).start, end: (parts.at(-1) as Span).end }, family, this.model);
    const measured = edges.length > 0 ? parts.map(ruler) : [];
    const cuts = edges.map((edge) => firstEndingAfter(measured, edge)).filter((cut) => cut > 0 && cut < parts.length);
    const nearest = cuts.reduce(
      (a, b) => (Math.abs(b - middle) < Math.abs(a - middle) ? b : a),
      Number.POSITIVE_INFINITY,
    );
    return Math.abs(nearest - middle) <= EDGE_REACH * parts.length ? nearest : middle;
  }

  /** Parts that are known to be needed are tried alone, so that they do not spoil every chunk. */
  #choose(choice: Choice, pass: Pass, subject: string): void {
    const family = familyOf(pass, choice.variant);
    const { parts, boost = 1, variant = "" } = choice;
    const propose = (chosen: readonly Span[]): number => {
      const bulk = chosen.length === 1 ? "" : ` x${Math.ceil(Math.log2(chosen.length) / 2)}`;
      const proposal = { edit: choice.combine(chosen), boost, variant, repair: choice.repair?.(chosen) };
      return this.propose(
        moveOf(this.#completed(proposal, pass), pass, subject + bulk, bulk !== "", choice.renames?.(chosen)),
      );
    };
    const chunk = (chosen: readonly Span[], bound: number): void => {
      const weights = chosen.map((part) =>
        family === REMOVAL ? this.#weightOf(part) : lengthOf(this.model.marks.ruler(part)),
      );
      // The parts of a rewrite only mark where it starts, so their weight bounds nothing.
      const worth = family === REMOVAL ? weights.reduce((sum, weight) => sum + weight, 1) : bound;
      this.add(
        this.#rankOf(pass, worth),
        () => {
          const proposed = propose(chosen);
          if (chosen.length === 1 || (proposed === 0 && choice.isClosed)) return;
          const gain = Math.max(1, proposed);
          const free = family === REMOVAL && !choice.isClosed ? this.draft.names.dispensable(chosen) : chosen;
          if (free.length > 0 && free.length < chosen.length) propose(free);
          const cut = this.#cutOf(chosen, weights, family);
          chunk(chosen.slice(0, cut), gain / 2);
          chunk(chosen.slice(cut), gain / 2);
        },
        { start: (chosen[0] as Span).start, end: (chosen.at(-1) as Span).end },
      );
    };
    const isLate = STAGES.indexOf(pass.stage ?? "structure") >= STAGES.indexOf("polish");
    const isUnlikely = isLate && family !== REMOVAL && pass.chance * boost < UNLIKELY.chance;
    const goAlone = parts.length <= (isUnlikely ? UNLIKELY.parts : 1);
    const alone = goAlone ? new Set(parts) : neededAmong(parts, family, this.model);
    const others = parts.filter((part) => !alone.has(part));
    for (const chosen of [...Array.from(alone, (part) => [part]), others]) {
      if (chosen.length > 0) chunk(chosen, Number.POSITIVE_INFINITY);
    }
  }
}
