// Bisection over a row of steps, some of which cannot tell.

/** Whether a step lies before the change. Nothing where it cannot tell. */
export type Side = (step: number) => Promise<boolean | undefined>;

export interface Boundary {
  /** The last step that is known to lie before the change, and the first that is known to lie after it. */
  readonly before: number;
  readonly after: number;
}

/** Between steps that cannot tell, most others cannot either. So only this many are tried there. */
const MOST_TRIED_IN_DOUBT = 3;

const width = ({ before, after }: Boundary): number => after - before;

/** Closes in on the change. The ends are not tried, and neither is any step in `doubts`. `guess` is tried first. */
export async function bisect(
  sideOf: Side,
  ends: Boundary,
  { guess, doubts: known = [] }: { readonly guess?: number | undefined; readonly doubts?: readonly number[] } = {},
): Promise<Boundary> {
  let [{ before, after }, next, spare] = [ends, guess, MOST_TRIED_IN_DOUBT];
  const doubts = [...known];
  for (;;) {
    const posts = [before, ...doubts.filter((step) => before < step && step < after).sort((a, b) => a - b), after];
    const gaps = posts.slice(1).map((post, index) => ({ before: posts[index] as number, after: post }));
    const open = gaps.filter((gap) => width(gap) > 1);
    const outer = open.find((gap) => gap.before === before || gap.after === after);
    const gap = outer ?? (spare-- > 0 ? open.sort((a, b) => width(b) - width(a))[0] : undefined);
    if (!gap) return { before, after };
    const step = next ?? Math.floor((gap.before + gap.after) / 2);
    next = undefined;
    const isBefore = await sideOf(step);
    if (isBefore === undefined) doubts.push(step);
    else if (isBefore) before = step;
    else after = step;
  }
}

/** The change nearest to step 0, which lies before it, found in strides that double. `after` is `length` if there is none. */
export async function gallop(sideOf: Side, length: number): Promise<Boundary> {
  const doubts: number[] = [];
  let before = 0;
  for (let step = 1; step < length; step = step === length - 1 ? length : Math.min(2 * step, length - 1)) {
    const isBefore = await sideOf(step);
    if (isBefore === false) return bisect(sideOf, { before, after: step }, { doubts });
    if (isBefore) before = step;
    else doubts.push(step);
  }
  return bisect(sideOf, { before, after: length }, { doubts });
}
