// Puts responses where a script asks for them.

import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { type PastSplice, readableText, type Source } from "../../src/text/source.js";
import type { Span } from "../../src/text/spans.js";
import { argumentsOf } from "../shared/expressions.js";
import { type DraftOf, draftOfScripts, inHost, scriptsIn } from "./code.js";
import { dataUrlOf, enclosed, textFor } from "./inline.js";

/** A file that a script fetches. */
export interface Fetched {
  readonly file: Source;
  readonly status: number;
}

/** One way to inline some responses at one call. */
export interface Inlining {
  readonly splice: PastSplice;
  readonly files: readonly Source[];
}

const OK = 200;

/** The name of what a call calls: the `fetch` of `window.fetch(…)`. */
function calledBy(call: Node, draft: Draft): string {
  const callee = child(call, "function");
  return draft.textOf(child(callee, "property") ?? callee);
}

function isJson({ file }: Fetched): boolean {
  try {
    JSON.parse(readableText(file).replace(/^\ufeff/, ""));
    return true;
  } catch {
    return false;
  }
}

/** The one text, or else each in its turn, as for a function through which an app makes all its requests. */
const inTurn = (texts: readonly string[]): string =>
  texts.length === 1 ? (texts[0] as string) : `(globalThis.responses??=[${texts}]).shift()`;

/** The span of `fetch(…).then(r => r.json())` or of `(await fetch(…)).json()`, if the call is part of one. */
function jsonReading(call: Node, text: string): Span | undefined {
  const outer = closest(call.parent, ({ type }) => !/^(?:await|parenthesized|member)_expression$/.test(type));
  const rest = outer && text.slice(call.end, outer.end).replace(/\s/g, "");
  return /^(?:\)\.json\(\)|\.then\(\(?(\w+)\)?=>\1\.json\(\)\))$/.test(rest ?? "") ? outer : undefined;
}

/** The forms that give up most come first, since they leave least. */
function inliningsAt(call: Node, responses: readonly Fetched[], host: Source, draft: Draft): Inlining[] {
  const files = responses.map(({ file }) => file);
  const put = ({ start, end }: Span, text: string): Inlining => ({
    splice: { start, end, text, from: files[0] },
    files,
  });
  const addresses = inTurn(files.map((file) => JSON.stringify(dataUrlOf(file))));
  if (calledBy(call, draft) === "open") return [put(argumentsOf(call)[1] as Span, addresses)];

  const literalOf = ({ file }: Fetched): string => enclosed(textFor(host, file)).trim();
  const bodyOf = (response: Fetched): string =>
    isJson(response)
      ? `JSON.stringify(${literalOf(response)})`
      : enclosed(JSON.stringify(textFor(host, response.file)));
  const plain = (response: Fetched): string =>
    `{ok:${response.status < 300},status:${response.status},json:async()=>(${literalOf(response)})}`;
  const whole = (response: Fetched): string => {
    const headers = isJson(response) ? ',headers:{"content-type":"application/json"}' : "";
    return `new Response(${bodyOf(response)},{status:${response.status}${headers}})`;
  };
  const promise = (form: (response: Fetched) => string): string => `Promise.resolve(${inTurn(responses.map(form))})`;
  const [areJson, reading] = [responses.every(isJson), jsonReading(call, draft.text)];
  return [
    ...(areJson && reading ? [put(reading, promise(literalOf))] : []),
    ...(areJson && !reading ? [put(call, promise(plain))] : []),
    ...(files.every(({ text }) => !text.includes("\0")) ? [put(call, promise(whole))] : []),
    ...(responses.every(({ status }) => status === OK) ? [put(call, `fetch(${addresses})`)] : []),
  ];
}

/**
 * `fetch("/a").then(r => r.json())` → `Promise.resolve([1])`, for each `fetch` and `XMLHttpRequest` of a file. `pathAt`
 * gives the file at an address. A call whose address is computed stands for all `responses`, or else for any one.
 */
export function* fetchInlinings(
  host: Source,
  responses: readonly Fetched[],
  pathAt: (address: string) => string | undefined,
  draftOf: DraftOf,
): Generator<Inlining> {
  if (responses.length === 0 || !/\bfetch\b|XMLHttpRequest/.test(host.text)) return;
  const scripts = scriptsIn(host);
  const draft = draftOfScripts(scripts, draftOf);
  for (const call of findAll(draft.root, ofType("call_expression"))) {
    const [name, given] = [calledBy(call, draft), argumentsOf(call)];
    const address =
      name === "fetch" ? given[0] : name === "open" && host.text.includes("XMLHttpRequest") ? given[1] : undefined;
    if (!address) continue;
    const spelled = address.type === "string" ? draft.textOf(address).slice(1, -1) : undefined;
    const own = spelled === undefined ? responses : responses.filter(({ file }) => file.path === pathAt(spelled));
    const choices = own.length > 0 || spelled?.startsWith("data:") ? own : responses;
    const inlinings = (some: readonly Fetched[]): Inlining[] =>
      inliningsAt(call, some, host, draft).map(({ splice, files }) => ({
        splice: inHost(splice, scripts, draft),
        files,
      }));
    if (choices.length > 0) yield* inlinings(choices);
    if (choices.length > 1) for (const one of choices) yield* inlinings([one]).slice(0, 1);
  }
}
