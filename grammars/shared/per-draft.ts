import type { Draft } from "../../src/syntax/draft.js";

/** Works a thing out once for each draft, however many passes ask. */
export function perDraft<Result>(compute: (draft: Draft) => Result): (draft: Draft) => Result {
  const known = new WeakMap<Draft, Result>();
  return (draft) => {
    if (!known.has(draft)) known.set(draft, compute(draft));
    return known.get(draft) as Result;
  };
}
