// The odds that jobs run ahead on. They never change a search's path.

/** A search is too sure of its guesses, either way, so their log odds are drawn towards even. */
const TRUST = 0.7;
/** How far one surprise moves the lean, and how much of the lean is left after each outcome. */
const STEP = 0.3;
const FADING = 0.95;
const LEAST_CHANCE = 0.02;

/** How much likelier than a search says its attempts have lately been to hold, in log odds. */
export type Lean = number;

export function oddsOf(chance: number, lean: Lean): number {
  const bounded = Math.min(1 - LEAST_CHANCE, Math.max(LEAST_CHANCE, chance));
  return 1 / (1 + Math.exp(-lean) * ((1 - bounded) / bounded) ** TRUST);
}

export const leanAfter = (lean: Lean, chance: number, held: boolean): Lean =>
  FADING * lean + STEP * (Number(held) - oddsOf(chance, lean));
