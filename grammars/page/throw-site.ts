// Makes a page of the code that threw, which needs no framework, no response and no step. A stack says what to carve.
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, type Node } from "../../src/syntax/tree.js";
import { editOf, insert, replace } from "../../src/text/edit.js";
import { edited, type PastSplice, type Source, type Sources } from "../../src/text/source.js";
import { contains } from "../../src/text/spans.js";
import { carvedFailure } from "../javascript/carving.js";
import { isFunction } from "../javascript/names.js";
import { isCall, isStatement } from "../shared/expressions.js";
import { type DraftOf, draftOfScripts, inHost, type Script, scriptsIn } from "./code.js";
import { enclosed, textFor } from "./inline.js";
import { probedScripts } from "./probed.js";
import type { Fate } from "./stacks.js";

/** A stack frame in a file. */
export interface Place extends Fate {
  readonly path: string;
  readonly offset: number;
}

/** Each carving costs a run. The top of a stack may be in a library, whose state has no literal. */
const MOST = { frames: 3, carvings: 6 };

/** The statement at an offset, or the expression that is the body of an arrow function there. */
function stepAt(offset: number, draft: Draft): Node | undefined {
  let node = draft.root;
  for (
    let inner: Node | undefined = node;
    inner;
    inner = node.children.find((each) => contains(each, { start: offset, end: offset + 1 }))
  )
    node = inner;
  return closest(node, (outer) => isStatement(outer) || (outer.field === "body" && isFunction(outer.parent)));
}

/** A call that logs shows nothing on its own, since it prints whatever it is given. */
const logsAt = (offset: number, step: Node, draft: Draft): boolean =>
  findAll(step, isCall).some((call) => {
    const callee = child(call, "function");
    return callee && contains(callee, { start: offset, end: offset + 1 }) && /^console\./.test(draft.textOf(callee));
  });

/** A response has no literal, so it is made anew from its body. The text is ASCII, and safe inside HTML. */
function readingOf(body: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `new Response(${JSON.stringify(body).replace(/[^ -~]|<(?=[!/])/g, escaped)}).json()`;
}

/** A page of one script, whose text stands for a span of a file. */
function pageOf(text: string, { host, ...span }: Script, page: Source): Source {
  const around = [
    replace({ start: 0, end: span.start }, ""),
    replace(span, text),
    replace({ start: span.end, end: host.text.length }, ""),
  ];
  const script = edited(host, around);
  const opening = /[\x80-\xff]/.test(text) ? "<meta charset=utf-8><script>" : "<script>";
  if (host.path === page.path) return edited(script, editOf([insert(0, opening), insert(text.length, "</script>")]));
  const whole = `${opening}${enclosed(textFor(page, script))}</script>`;
  return edited(page, [{ start: 0, end: page.text.length, text: whole, from: script } as PastSplice]);
}

export interface Carver {
  /** The files with probes. */
  readonly files: Sources;
  /** Pages that may fail as the whole one did, the likeliest first, given the events of a visit. */
  pages(events: string): Source[];
}

/** Nothing, if no place of the stack is in a script that has a tree. */
export function carverAt(places: readonly Place[], files: Sources, page: Source, draftOf: DraftOf): Carver | undefined {
  const holds = ({ host, start, end }: Script, { path, offset }: Place): boolean =>
    host.path === path && start <= offset && offset < end;
  const frames = places.slice(0, MOST.frames);
  const scripts = files.flatMap(scriptsIn).filter((script) => frames.some((place) => holds(script, place)));
  const draft = draftOfScripts(scripts, draftOf);
  const sites = frames.flatMap((place) => {
    const index = scripts.findIndex((script) => holds(script, place));
    const [script, file] = [scripts[index], draft.files[index]];
    const at = script && file ? file.start + place.offset - script.start : undefined;
    const step = at === undefined ? undefined : stepAt(at, draft);
    return script && step && at !== undefined && !logsAt(at, step, draft) ? { ...place, script, step, at } : [];
  });
  const probed = probedScripts(scripts, draft, ({ node }) => sites.some(({ step }) => contains(step, node)));
  if (!probed) return undefined;
  return {
    files: files.map((file) => edited({ ...file, history: undefined }, probed.probesIn(file))),
    pages(events) {
      const traced = probed.tracedBy(events);
      const carvings = sites.flatMap(({ step, at, script, isCaught, body }) => {
        const suspects = findAll(step, ({ start, end }) => start <= at && at < end).reverse();
        return suspects.flatMap((node) => {
          const isReading = body !== undefined && node === suspects.find(isCall);
          const program = isReading ? readingOf(body) : carvedFailure(node, traced)?.replace(/;\n$/, "");
          if (!program) return [];
          const text = isCaught ? `try{${program}}catch(error){console.error(error)}` : program;
          const { start, end } = inHost(node, scripts, draft);
          return pageOf(text, { host: script.host, start, end }, page);
        });
      });
      return carvings.slice(0, MOST.carvings);
    },
  };
}
