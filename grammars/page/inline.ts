// Puts a linked file's content where its address was.

import { editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { bytesOf, edited, readableText, type Source } from "../../src/text/source.js";
import { contains, type Span } from "../../src/text/spans.js";
import { type Element, elementsOf } from "./elements.js";
import type { Link } from "./links.js";
import { mediaTypeOf } from "./media-types.js";

/** One way to inline `guest` at a link of `host`. Nothing, where it does not apply. */
export type Inliner = (host: Source, link: Link, guest: Source) => readonly Splice[] | undefined;

const CSS_IMPORT = /@import\s*(?:url\([^)]*\)|"[^"]*"|'[^']*')([^;<]*);?/gi;
const JS_IMPORT = /\b(import|export)\b\s*(?:([\w$*{][\w$\s,*{}]*?)\s*from\s*)?(?:"[^"\n]*"|'[^'\n]*');?/g;
const DEFAULT_EXPORT = /\bexport\s+default\b/;
const EXPORT_LIST = /\bexport\s*\{([^}]*)\}(?!\s*from\b);?/g;
const EXPORT_KEYWORD = /\bexport\s+(?=(?:async|function|class|const|let|var)\b)/g;
const EXPORTED_NAME = /\bexport\s+(?:async\s+)?(?:function|class|const|let|var)\b[\s*]*([\w$]+)/g;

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

/** The pairs of a list such as `a as b, c`: a and b, c and c. */
const aliasesOf = (list = ""): [string, string][] =>
  Array.from(list.matchAll(/([\w$]+)(?:\s+as\s+([\w$]+))?/g), ([, name = "", alias]) => [name, alias ?? name]);

/** A module's text as statements of the module that imports `names` from it. */
function mergedModule(text: string, names: string): string {
  const listed = Array.from(text.matchAll(EXPORT_LIST)).flatMap(([, list]) => aliasesOf(list));
  const imported = aliasesOf(/\{(.*)\}/s.exec(names)?.[1]);
  const first = /^[\w$]+/.exec(names)?.[0];
  if (first) imported.push(["default", first]);
  const defaultName = imported.find(([name]) => name === "default")?.[1];
  const bindings = imported.map(([name, alias]) => {
    const own = listed.find(([, exported]) => exported === name)?.[0] ?? name;
    return own === alias || own === "default" ? "" : `const ${alias}=${own};`;
  });
  const namespace = /\*\s*as\s+([\w$]+)/.exec(names)?.[1];
  if (namespace) {
    const declared = Array.from(text.matchAll(EXPORTED_NAME), ([, name]) => name);
    bindings.push(`const ${namespace}={${[...declared, ...listed.map(([own, name]) => `${name}:${own}`)]}};`);
  }
  const body = text
    .replace(DEFAULT_EXPORT, () => (defaultName ? `const ${defaultName}=` : "void "))
    .replace(EXPORT_LIST, "")
    .replace(EXPORT_KEYWORD, "");
  return `${body}\n;${bindings.join("")}`;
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

/** `<script src=a.js></script>` becomes `<script>TEXT</script>`; so too stylesheets, frames and imports. */
const asText: Inliner = (host, { element, span, language }, guest) => {
  const text = textFor(host, guest);
  if (element) return intoElement(element, language, text);
  const rule = language === "css" && statementAround(host.text, span, CSS_IMPORT);
  if (rule) {
    const media = rule.parts[1]?.trim();
    return [replace(rule, enclosed(media ? `@media ${media}{${text}}` : text))];
  }
  const statement = guest.language === "js" && statementAround(host.text, span, JS_IMPORT);
  if (!statement) return undefined;
  const [, keyword, names = ""] = statement.parts;
  return [replace(statement, enclosed(keyword === "export" ? `${text}\n;` : mergedModule(text, names)))];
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
export const TEXT_INLINERS: readonly Inliner[] = [asText, asLastScript];
/** All ways to inline a file, the most readable first. */
export const INLINERS: readonly Inliner[] = [...TEXT_INLINERS, asDataUrl];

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
