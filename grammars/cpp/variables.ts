import type { Pass } from "../../src/passes/pass.js";
import { child } from "../../src/syntax/tree.js";
import { editOf, remove } from "../../src/text/edit.js";
import { nameIn } from "../c/declarators.js";
import { withoutUse } from "../shared/variables.js";

/** `for (auto &a : list) f(a.b);` → `f(0);` */
export const unwrapLoops: Pass = {
  name: "unwrap-loops",
  on: ["for_range_loop"],
  chance: 0.6,
  effect: "unwrapped",
  offers: (loop, draft) => {
    const [body, uses = []] = [child(loop, "body"), draft.names.of(nameIn(loop))?.uses];
    if (!body || uses.length === 0) return [];
    return [
      {
        edit: editOf([
          remove({ start: loop.start, end: body.start }),
          ...uses.flatMap((use) => withoutUse(use, draft)),
        ]),
      },
    ];
  },
};
