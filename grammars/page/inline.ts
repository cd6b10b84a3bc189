// Puts a linked file's content where its address was.

import { editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { bytesOf, edited, readableText, type Source } from "../../src/text/source.js";
import { contains, lengthOf, type Span } from "../../src/text/spans.js";
import { JS_MODULES } from "../javascript/modules/index.js";
import { mergeAsObjects } from "../javascript/modules/merge.js";
import { projectAround } from "../modules/project.js";
import { codeIn, type DraftOf } from "./code.js";
import { type Element, elementsOf } from "./elements.js";
import type { Link } from "./links.js";
import { mediaTypeOf } from "./media-types.js";

/** One way to inline `guest` at a link of `host`. Nothing, where it does not apply. */
export type Inliner = (host: Source, link: Link, guest: Source) => readonly Splice[] | undefined;

const GUEST = "./guest.js";
const CSS_IMPORT = /@import\s*(?:url\([^)]*\)|"[^"]*"|'[^']*')([^;<]*);?/gi;

/** The guest's text in the units of the host's, without a byte order mark. */
export function textFor(host: Source, guest: Source): string {
  if (host.encoding !== "bytes") return readableText(guest).replace(/^\ufeff/, "");
  const bytes = guest.encoding === "bytes" ? guest.text : Buffer.from(guest.text).toString("latin1");
  return bytes.replace(/^\xef\xbb\xbf/, "");
}

/** Text that does not end the `<script>` or `<style>` that it is put in. */
export const enclosed = (text: string): string => text.replace(/<\/(?=script|style)/gi, "<\\/");

function statementAround(text: string, inner: Span, pattern: RegExp): (Span & { parts: RegExpExecArray }) | undefined {
  return Array.from(text.matchAll(pattern), (parts) => ({
    start: parts.index,
    end: parts.index + parts[0].length,
    parts,
  })).find((span) => contains(span, inner));
}

function intoElement(element: Element, language: string | undefined, text: string): Splice[] | undefined {
  const [source, media] = [element.attributes.get("src"), element.attributes.get("media")];
  if (element.name === "script" && source) return [remove(source), replace(element.content, enclosed(text))];
  if (element.name === "iframe" && source && language === "html") {
    return [replace(source, `srcdoc="${text.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"`)];
  }
  if (element.name !== "link" || language !== "css") return undefined;
  return [replace(element, `<style${media ? ` media="${media.value}"` : ""}>${enclosed(text)}</style>`)];
}

/** `<script src=a.js></script>` becomes `<script>TEXT</script>`; so too stylesheets, frames and `@import`s. */
const asText: Inliner = (host, { element, span, language }, guest) => {
  const text = textFor(host, guest);
  if (element) return intoElement(element, language, text);
  const rule = language === "css" && statementAround(host.text, span, CSS_IMPORT);
  if (!rule) return undefined;
  const media = rule.parts[1]?.trim();
  return [replace(rule, enclosed(media ? `@media ${media}{${text}}` : text))];
};

/** A module goes into the script that imports it. The two are a project of their own, since only a browser knows addresses. */
const asMergedModule =
  (draftOf: DraftOf): Inliner =>
  (host, { span, element }, guest) => {
    const script = codeIn(host, "js").find((code) => contains(code, span));
    if (!script || element || guest.language !== "js") return undefined;
    const text = host.text.slice(script.start, span.start) + GUEST + host.text.slice(span.end, script.end);
    const like = { ...host, language: "js", history: undefined };
    const draft = draftOf([
      { ...like, path: "host.js", text },
      { ...like, path: GUEST.slice(2), text: textFor(host, guest) },
    ]);
    const project = projectAround(draft.root, JS_MODULES, draft);
    const [only] = project.imports;
    const edit = only && !draft.isOutlined ? mergeAsObjects([only.target], only.from, project, draft) : undefined;
    const inHost = (at: number): number =>
      script.start + at + (script.start + at > span.start ? lengthOf(span) - GUEST.length : 0);
    return edit?.map((splice) =>
      replace({ start: inHost(splice.start), end: inHost(splice.end) }, enclosed(splice.text)),
    );
  };

/** An inline script cannot be deferred, so a deferred one moves to the end of the page. */
const asLastScript: Inliner = (host, { element }, guest) =>
  element?.name === "script" && ["defer", "async"].some((name) => element.attributes.has(name))
    ? [remove(element), insert(host.text.length, `<script>${enclosed(textFor(host, guest))}</script>`)]
    : undefined;

/** A file as a `data:` address, which holds nothing that needs quoting. */
export function dataUrlOf(file: Source): string {
  const bytes = bytesOf(file);
  const percent = (byte: string): string => `%${byte.charCodeAt(0).toString(16).padStart(2, "0")}`;
  const content = file.language
    ? `,${bytes.toString("latin1").replace(/[^\w.:;=+*/!-]/g, percent)}`
    : `;base64,${bytes.toString("base64")}`;
  return `data:${mediaTypeOf(file)}${content}`;
}

/** `<img src=a.png>` becomes `<img src=data:image/png;base64,…>`. */
const asDataUrl: Inliner = (_host, { span }, guest) => [replace(span, dataUrlOf(guest))];

/** The ways to inline a file that leave it open to its grammar's cuts. */
export const textInliners = (draftOf: DraftOf): Inliner[] => [asText, asMergedModule(draftOf), asLastScript];
/** All ways to inline a file, the most readable first. */
export const allInliners = (draftOf: DraftOf): Inliner[] => [...textInliners(draftOf), asDataUrl];

/** Drops `integrity` attributes, with which a browser refuses any cut in the file that they guard. */
export function withoutIntegrity(source: Source): Source {
  if (source.language !== "html") return source;
  const attributes = elementsOf(source.text).flatMap((element) => element.attributes.get("integrity") ?? []);
  return edited(source, editOf(attributes.map(remove)));
}

/** The page with its encoding declared, for when no header does that any more. Nothing, if it has no need. */
export function withCharset(page: Source): Source | undefined {
  if (!/[\x80-\xff]/.test(page.text) || /^\xef\xbb\xbf|<meta[^>]*charset/i.test(page.text)) return undefined;
  return edited(page, [insert(/^\s*<!doctype[^>]*>/i.exec(page.text)?.[0].length ?? 0, "<meta charset=utf-8>")]);
}

/** The page with a script that runs before its own. */
export function withFirstScript(page: Source, code: string): Source {
  const first = elementsOf(page.text).find(({ name }) => name === "script");
  return edited(page, [insert(first?.start ?? page.text.length, `<script>${code}</script>`)]);
}
