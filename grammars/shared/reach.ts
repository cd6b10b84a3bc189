/** The items that can be reached from `starts`, with those included. Each comes after its targets, except in a cycle. */
export function reachOf<Item>(starts: readonly Item[], targetsOf: (item: Item) => readonly Item[]): Item[] {
  const [seen, order] = [new Set<Item>(), [] as Item[]];
  const pending = starts.map((item): [Item, isDone: boolean] => [item, false]).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [item, isDone] = next;
    if (isDone) order.push(item);
    if (seen.has(item)) continue;
    seen.add(item);
    pending.push([item, true]);
    for (const target of targetsOf(item).toReversed()) pending.push([target, false]);
  }
  return order;
}
