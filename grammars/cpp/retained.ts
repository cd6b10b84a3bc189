// How much text each mention of a name keeps in the file, as a heap profiler tells how much each reference retains.
import type { Retainer } from "../../src/passes/definition.js";
import type { Draft } from "../../src/syntax/draft.js";
import { lengthOf } from "../../src/text/spans.js";
import { perDraft } from "../shared/per-draft.js";
import { type Declaration, isContainer } from "./declarations.js";
import type { Entity } from "./entities.js";
import { isStandard } from "./forms.js";
import { conditionsOf } from "./reach.js";
import { type Unit, unitOf } from "./unit.js";

/** What a declaration retains counts this many times for its users, so that they are reduced before it is. */
const USERS_FIRST = 3;
/** The declarations that nothing uses retain the whole file between them, and count as retaining this many times that. */
const ROOTS_FIRST = 12;
/** A mention can go only once the code around it has, so this share of what it retains is spread over its declaration. */
const SPREAD_SHARE = 0.5;
/** The spread share is put on one token in so many, of a large declaration. */
const MOST_SPREAD_TOKENS = 200;

/** What an entity retains, while it is shared out in text order. */
interface Account {
  unshared: number;
  usesLeft: number;
  declaredAt: number;
}

/** A declaration in terms of accounts. */
interface Entry {
  readonly declaration: Declaration;
  readonly own: readonly Account[];
  /** Its own, and those of the classes that it is there for, as an operator is, if anything later uses them. */
  readonly holders: readonly Account[];
  readonly uses: readonly (readonly [token: number, account: Account])[];
}

function entriesOf(unit: Unit): Entry[] {
  const { tokens, entities } = unit;
  const accounts = new Map(
    entities.all
      .filter(({ isMember }) => !isMember)
      .map((entity) => [entity, { unshared: 0, usesLeft: 0, declaredAt: 0 }]),
  );
  const lists = new Map<readonly Entity[], Account[]>();
  const accountsOf = (found: readonly Entity[]): Account[] => {
    if (!lists.has(found))
      lists.set(
        found,
        found.flatMap((entity) => accounts.get(entity) ?? []),
      );
    return lists.get(found) as Account[];
  };
  const entries: Entry[] = [];
  for (const declaration of unit.atNamespaceLevel.filter((each) => !isContainer(each)).reverse()) {
    const declared = entities.declaredBy(declaration);
    const own = accountsOf(declared);
    const classes = conditionsOf(unit, declaration).flatMap(accountsOf);
    const holders = [...own, ...classes].filter(({ usesLeft }) => usesLeft > 0);
    const isRoot =
      declared.every(({ name, lookups }) => lookups.length === 0 && !name.startsWith("operator")) &&
      classes.length === 0;
    // What leads to no root would only drain the weight from what does.
    if (holders.length === 0 && !isRoot && entries.length > 0) continue;
    const isOther = (account: Account): boolean => !own.includes(account) && !classes.includes(account);
    const uses = tokens
      .filter(declaration, (_, index) => entities.at(index).length > 0)
      .flatMap((index) =>
        accountsOf(entities.at(index))
          .filter(isOther)
          .map((account) => [index, account] as const),
      );
    for (const [, account] of uses) account.usesLeft++;
    entries.push({ declaration, own, holders, uses });
  }
  return entries.reverse();
}

interface Retention {
  readonly retainers: readonly Retainer[];
  /** What the mentions in each declaration at the level of namespaces retain between them. */
  readonly weights: ReadonlyMap<Declaration, number>;
}

/** A declaration's size, with all that it retains, is shared among the mentions that come after it. */
const retentionOf = perDraft((draft): Retention => {
  const unit = unitOf(draft);
  const { tokens } = unit;
  const found: { -readonly [Key in keyof Retainer]: Retainer[Key] }[] = [];
  const put = (index: number, size: number, declaredAt: number): unknown =>
    size > 0 && found.push({ start: tokens.start(index), end: tokens.end(index), size, declaredAt });
  const weights = new Map<Declaration, number>();
  let unheld = 0;
  for (const { declaration, own, holders, uses } of entriesOf(unit)) {
    let [retained, latest] = [0, 0];
    for (const [index, account] of uses) {
      const share = account.unshared / account.usesLeft--;
      account.unshared -= share;
      put(index, (1 - SPREAD_SHARE) * share, account.declaredAt);
      [retained, latest] = [retained + share, Math.max(latest, account.declaredAt)];
    }
    const { from, to } = declaration;
    const step = Math.ceil((to - from) / MOST_SPREAD_TOKENS);
    for (let index = from; index < to && retained > 0; index += step)
      put(index, (SPREAD_SHARE * retained * step) / (to - from), latest);

    weights.set(declaration, retained);
    const total = retained + lengthOf(tokens.span(declaration));
    if (holders.length === 0) unheld += total;
    for (const account of holders) account.unshared += (USERS_FIRST * total) / holders.length;
    for (const account of own) account.declaredAt = tokens.start(from);
  }
  const scale = (ROOTS_FIRST * draft.text.length) / unheld;
  for (const retainer of found) retainer.size *= scale;
  for (const [declaration, weight] of weights) weights.set(declaration, weight * scale);
  // Nearly all tokens of a library retain too little to change the order of any two edits.
  return { retainers: found.filter(({ size }) => size >= 1), weights };
});

export const retainers = (draft: Draft): readonly Retainer[] => retentionOf(draft).retainers;

/** The most that a rewrite of one of the file's own declarations can free. One of the library's is left to wait. */
export function weightOf(draft: Draft, declaration: Declaration | undefined): number {
  if (!declaration || isStandard(unitOf(draft).tokens, declaration)) return 0;
  return retentionOf(draft).weights.get(declaration) ?? weightOf(draft, declaration.parent);
}
