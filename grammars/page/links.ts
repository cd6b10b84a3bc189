// Which files a page names. Naming too many does no harm: only files that exist are followed.
import { readableText, type Source } from "../../src/text/source.js";
import type { Span } from "../../src/text/spans.js";
import { type Element, elementsOf } from "./elements.js";
import { importMapOf, mapped } from "./import-maps.js";

export interface Link {
  /** The file that is named, from the top of the site. */
  readonly path: string;
  /** Where its address is written. */
  readonly span: Span;
  /** The language that the browser will read it as. "Save page as" often leaves names that do not tell. */
  readonly language?: string | undefined;
  /** The element whose attribute this is. */
  readonly element?: Element;
}

type Mention = Omit<Link, "path"> & { readonly url: string; readonly isModule?: boolean };

const SITE = "http://site.invalid/";
const URL_ATTRIBUTES = ["src", "href", "data", "poster", "background"];
/** What these name is only loaded when the user follows them. */
const HYPERLINKS = ["a", "area", "base"];

const CSS_IMPORT = /@import\s*(?:url\(\s*)?(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"');]+))/dgi;
const CSS_URL = /(?:url|image-set)\(\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'()]+))/dgi;
/** Any string that looks like a file's name: imports, import maps, workers and `fetch` all use one. */
const JS_FILE_NAME = /["'`]([^"'`\n<>]{1,300}\.\w{1,8}(?:[?#][^"'`\s]{0,300})?)(?=["'`])/dg;
/** A module's name need not look like a file's. */
const JS_SPECIFIER = /\b(?:from|import)\s*\(?\s*["']([^"'\n]{1,300})["']/dg;
const SOURCE_SET = /(?:^|,)\s*([^\s,]+)/dg;

/** The path of a site's file as the path of a URL. */
export const urlPathOf = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

/** An address for a site's file, which `pathOf` takes back. */
export const addressOf = (path: string): string => SITE + urlPathOf(path);

/** The file of a site that an address stands for. Another host's address stands for none. */
export function pathOf(url: string): string | undefined {
  try {
    const { href, pathname } = new URL(url, SITE);
    return href.startsWith(SITE)
      ? decodeURIComponent(pathname.slice(1)).replace(/(?<=^|\/)$/, "index.html")
      : undefined;
  } catch {
    return undefined;
  }
}

/** Where files are served. */
export interface Addresses {
  addressOf(path: string): string;
  pathOf(address: string): string | undefined;
}

/** The files of a folder lie at their paths. */
export const IN_FOLDER: Addresses = { addressOf, pathOf };

function scan(text: string, within: Span, pattern: RegExp, language?: string): Mention[] {
  return Array.from(text.slice(within.start, within.end).matchAll(pattern), (match) => {
    const [from, to] = match.indices?.findLast((place) => place) ?? [0, 0];
    const span = { start: within.start + from, end: within.start + to };
    return { url: text.slice(span.start, span.end), span, language };
  });
}

function inCss(text: string, within: Span): Mention[] {
  const imports = scan(text, within, CSS_IMPORT, "css");
  const others = scan(text, within, CSS_URL).filter(({ span }) => !imports.some((it) => it.span.start === span.start));
  // In a style attribute, "Save page as" writes the quotes as character references.
  return [...imports, ...others].map((mention) => ({ ...mention, url: mention.url.replaceAll("&quot;", "") }));
}

function inScript(text: string, within: Span): Mention[] {
  const modules = scan(text, within, JS_SPECIFIER).map((mention) => ({ ...mention, isModule: true }));
  const starts = new Set(modules.map(({ span }) => span.start));
  return [...modules, ...scan(text, within, JS_FILE_NAME).filter(({ span }) => !starts.has(span.start))];
}

function languageLinkedBy({ name, attributes }: Element): string | undefined {
  const relation = attributes.get("rel")?.value ?? "";
  if (name === "script" || /\bmodulepreload\b/i.test(relation)) return "js";
  if (name === "iframe" || name === "frame") return "html";
  return /\bstylesheet\b/i.test(relation) ? "css" : undefined;
}

function inElement(text: string, element: Element): Mention[] {
  const inAttributes = [...element.attributes].flatMap(([name, { value, written }]): Mention[] => {
    if (name === "style") return inCss(text, written);
    if (name.endsWith("srcset")) return scan(text, written, SOURCE_SET);
    if (name.startsWith("on") || name === "srcdoc") return scan(text, written, JS_FILE_NAME);
    if (!URL_ATTRIBUTES.includes(name) || HYPERLINKS.includes(element.name)) return [];
    return [{ url: value, span: written, language: languageLinkedBy(element), element }];
  });
  if (element.name === "script") return [...inAttributes, ...inScript(text, element.content)];
  return element.name === "style" ? [...inAttributes, ...inCss(text, element.content)] : inAttributes;
}

const resolved = (url: string, base: string): string => (URL.canParse(url, base) ? new URL(url, base).href : base);

/** The address that a page's own addresses are relative to. */
function baseOf(page: Source, elements: readonly Element[], addresses: Addresses): string {
  const base = elements.find(({ name }) => name === "base")?.attributes.get("href")?.value;
  return resolved(base ?? "", addresses.addressOf(page.path));
}

/** Makes what finds the files that a file of the page names. */
export function linkFinder(page: Source, addresses: Addresses): (source: Source) => Link[] {
  const pageElements = elementsOf(page.text);
  const [pageBase, importMap] = [baseOf(page, pageElements, addresses), importMapOf(page, pageElements)];
  return (source) => {
    const { text, language, path: own } = source;
    const whole = { start: 0, end: text.length };
    const resolve = (mentions: readonly Mention[], base: string): Link[] =>
      mentions.flatMap(({ url: written, isModule, ...link }) => {
        const url = readableText({ ...source, text: written });
        const targets = isModule ? mapped(url, importMap).map((target) => resolved(target, pageBase)) : [];
        return [...targets, resolved(url, base)].flatMap((address) => {
          const path = addresses.pathOf(address);
          return path === undefined || path === own ? [] : [{ ...link, path }];
        });
      });
    if (language === "css") return resolve(inCss(text, whole), addresses.addressOf(own));
    if (language === "js") {
      // An import is relative to its script, and most other addresses to the page.
      const names = inScript(text, whole);
      const others = names.filter(({ isModule }) => !isModule);
      return [...resolve(names, addresses.addressOf(own)), ...resolve(others, pageBase)];
    }
    if (language !== "html") return [];
    const elements = source === page ? pageElements : elementsOf(text);
    const mentions = elements.flatMap((element) => inElement(text, element));
    return resolve(mentions, baseOf(source, elements, addresses));
  };
}
