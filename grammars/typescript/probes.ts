import type { Probing } from "../../src/passes/probes.js";
import { insert } from "../../src/text/edit.js";
import { JS_PROBING } from "../javascript/probes.js";
import { codeStartOf } from "../shared/probes.js";

/** The probes have no types, so a runner that checks types is told not to. */
export const TS_PROBING: Probing = {
  probes: JS_PROBING.probes,
  recorder: (root, draft, allowance) =>
    insert(codeStartOf(root, draft.text), `// @ts-nocheck\n${JS_PROBING.recorder(root, draft, allowance).text}\n`),
};
