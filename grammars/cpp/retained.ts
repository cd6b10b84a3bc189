// How much text each mention of a name keeps in the file, as a heap profiler tells how much each reference retains.
import type { Retainer } from "../../src/passes/definition.js";
import type { Draft } from "../../src/syntax/draft.js";
import { lengthOf } from "../../src/text/spans.js";
import { type Declaration, isContainer } from "./declarations.js";
import type { Entity } from "./entities.js";
import { conditionsOf } from "./reach.js";
import { unitOf } from "./unit.js";

/** What a declaration retains counts this many times for its users, so that they are reduced before it is. */
const USERS_FIRST = 1.5;
const SCALE = 1;

/**
 * A declaration's size, with all that it retains, is shared among the mentions that come after it. One that is there only
 * for a class, as an operator or a member's definition is, counts as a part of that class.
 */
export function retainers(draft: Draft): Retainer[] {
  const unit = unitOf(draft);
  const { tokens, entities } = unit;
  const declarations = unit.atNamespaceLevel.filter((each) => !isContainer(each));
  const classesOf = new Map(declarations.map((each) => [each, conditionsOf(unit, each).flat()]));
  const isUse = (entity: Entity, declaration: Declaration): boolean =>
    !entity.isMember &&
    !entities.declaredBy(declaration).includes(entity) &&
    !classesOf.get(declaration)?.includes(entity);
  const usesAt = (index: number, declaration: Declaration): Entity[] =>
    entities.at(index).filter((entity) => isUse(entity, declaration));

  const accounts = new Map(entities.all.map((entity) => [entity, { usesLeft: 0, unshared: 0, declaredAt: 0 }]));
  const accountOf = (entity: Entity) =>
    accounts.get(entity) as { usesLeft: number; unshared: number; declaredAt: number };
  const uses = declarations.map((declaration) =>
    tokens
      .filter(declaration, (_, index) => entities.at(index).length > 0)
      .map((index) => ({ index, used: usesAt(index, declaration) })),
  );
  for (const { used } of uses.flat()) for (const entity of used) accountOf(entity).usesLeft++;

  const found: Retainer[] = [];
  let unheld = 0;
  declarations.forEach((declaration, position) => {
    let total = lengthOf(tokens.span(declaration));
    for (const { index, used } of uses[position] ?? []) {
      let [size, declaredAt] = [0, 0];
      for (const account of used.map(accountOf)) {
        const share = account.unshared / account.usesLeft--;
        account.unshared -= share;
        [size, declaredAt] = [size + share, Math.max(declaredAt, account.declaredAt)];
      }
      if (size > 0) found.push({ start: tokens.start(index), end: tokens.end(index), size, declaredAt });
      total += size;
    }
    const own = entities.declaredBy(declaration).filter(({ isMember }) => !isMember);
    const holders = [...own, ...(classesOf.get(declaration) ?? [])]
      .map(accountOf)
      .filter(({ usesLeft }) => usesLeft > 0);
    if (holders.length === 0) unheld += total;
    for (const account of holders) account.unshared += (USERS_FIRST * total) / holders.length;
    for (const entity of own) accountOf(entity).declaredAt = tokens.start(declaration.from);
  });
  // What nothing holds retains the whole file between it, and no more.
  const scale = (SCALE * draft.text.length) / unheld;
  return found.map((retainer) => ({ ...retainer, size: retainer.size * scale }));
}
