import { posix } from "node:path";
import type { Pass } from "../../../src/passes/pass.js";
import { editOf, insert, remove, type Splice } from "../../../src/text/edit.js";
import { codeStartOf } from "../../shared/probes.js";

/** `{ "type": "module" }` → `"use strict";`, where strict mode is all that the bug needs of a package.json. */
export const dropManifest: Pass = {
  name: "drop-manifest",
  on: "root",
  chance: 0.6,
  offers: (_, draft) => {
    const manifests = draft.files.filter((file) => {
      const { path, text } = draft.sourceAt(file.start);
      return posix.basename(path) === "package.json" && text.includes('"module"');
    });
    const directives = (): Splice[] =>
      draft.rootsOf("js").map((script) => insert(codeStartOf(script, draft.text), '"use strict";\n'));
    return manifests.length > 0 ? [{ edit: editOf([...manifests.map(remove), ...directives()]) }] : [];
  },
};
