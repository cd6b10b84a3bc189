// Which of a page's scripts and styles are ever used. Probes tell, so any browser can.
import type { Edit } from "../../src/text/edit.js";
import { edited, type Sources } from "../../src/text/source.js";
import { withoutDeadCode } from "../traced/dead-code.js";
import { probedSheets } from "./cascade.js";
import { type DraftOf, draftOfScripts, inHost, scriptsIn } from "./code.js";
import { probedScripts } from "./probed.js";

/** Some of one file that was never used. */
export interface Unused {
  readonly path: string;
  readonly edit: Edit;
}

/** What a visit has seen: the events of the scripts, and the probes of the styles that were reached. */
export interface Usage {
  readonly events: string;
  readonly reached: readonly number[];
}

export interface Covered {
  /** The files with probes. */
  readonly files: Sources;
  unused(usage: Usage): Unused[];
}

/** The files with probes in their scripts and, if `withStyles`, in their stylesheets. Nothing, if they have neither. */
export function covered(files: Sources, withStyles: boolean, draftOf: DraftOf): Covered | undefined {
  let count = 0;
  const scripts = files.flatMap(scriptsIn);
  const code = probedScripts(scripts, draftOfScripts(scripts, draftOf), ({ isStatement }) => isStatement);
  const all = files.map((file) => ({ file, sheets: withStyles ? probedSheets(file, files, () => count++) : [] }));
  if (!code && count === 0) return undefined;
  return {
    files: all.map(({ file, sheets }) => {
      const probes = [...(code?.probesIn(file) ?? []), ...sheets.flatMap((sheet) => sheet.probes)];
      return edited(
        { ...file, history: undefined },
        probes.sort((a, b) => a.start - b.start),
      );
    }),
    unused({ events, reached }) {
      const [draft, won] = [code?.tracedBy(events), new Set(reached)];
      const dead = (draft?.root.children ?? []).map((file, index) => ({
        path: scripts[index]?.host.path ?? "",
        edit: draft ? withoutDeadCode(file, draft).map((splice) => inHost(splice, scripts, draft)) : [],
      }));
      const idle = all.flatMap(({ file: { path }, sheets }) =>
        sheets.flatMap((sheet) => sheet.unused(won)).map((edit) => ({ path, edit })),
      );
      return [...dead, ...idle].filter(({ edit }) => edit.length > 0);
    },
  };
}
