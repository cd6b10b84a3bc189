import type { Outcome } from "../../search/search.js";

/**
 * The switches of which each alone makes the bug go. They are tried in groups, and a group with which the bug shows is
 * taken to hold none.
 */
export async function singlesAmong(
  switches: readonly string[],
  outcomeWith: (group: readonly string[]) => Promise<Outcome>,
  onFound: (single: string) => void = () => {},
): Promise<string[]> {
  const found: string[] = [];
  /** Returns whether the bug shows with the group. One that `isSuspect` is the rest of a group that had to be split. */
  async function search(group: readonly string[], isSuspect: boolean): Promise<boolean> {
    const outcome = isSuspect && group.length > 1 ? "unknown" : await outcomeWith(group);
    if (outcome === "shows") return true;
    if (group.length > 1) {
      const middle = group.length >> 1;
      const showsWithFront = await search(group.slice(0, middle), false);
      await search(group.slice(middle), showsWithFront && outcome === "gone");
    } else if (outcome === "gone") {
      found.push(...group);
      onFound(group[0] as string);
    }
    return false;
  }
  if (switches.length > 0) await search(switches, false);
  return found;
}
