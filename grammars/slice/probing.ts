import type { Registry } from "../../src/passes/definition.js";
import type { Probing } from "../../src/passes/probes.js";
import { insert } from "../../src/text/edit.js";
import { JS_PROBING } from "../javascript/probes.js";
import { codeStartOf } from "../shared/probes.js";

/** The probes have no types, so a runner that checks types is told not to. */
const TS_PROBING: Probing = {
  probes: JS_PROBING.probes,
  recorder: (root, draft, allowance) =>
    insert(codeStartOf(root, draft.text), `// @ts-nocheck\n${JS_PROBING.recorder(root, draft, allowance).text}\n`),
};

/** A slice's program is known to be run, and not only compiled, so its TypeScript is traced too. */
export const withTracedTypeScript = (registry: Registry): Registry =>
  registry.map((language) => (/^tsx?$/.test(language.name) ? { ...language, probing: TS_PROBING } : language));
