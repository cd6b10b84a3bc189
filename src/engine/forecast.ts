// The odds that jobs run ahead on. They never change a search's path.

/** A search is too sure of its guesses, either way, so their log odds are drawn towards even. */
const TRUST = 0.7;
/** How far one surprise moves the bias, and how much of the bias is left after each outcome. */
const STEP = 0.3;
const FADING = 0.95;
const LEAST_CHANCE = 0.02;

/** How much likelier than a search says its attempts have lately been to hold, in log odds. */
export type Bias = number;

export function oddsOf(chance: number, bias: Bias): number {
  const bounded = Math.min(1 - LEAST_CHANCE, Math.max(LEAST_CHANCE, chance));
  return 1 / (1 + Math.exp(-bias) * ((1 - bounded) / bounded) ** TRUST);
}

export const biasAfter = (bias: Bias, chance: number, held: boolean): Bias =>
  FADING * bias + STEP * (Number(held) - oddsOf(chance, bias));
