// Which files a page names. Naming too many does no harm: only files that exist are followed.
import { readableText, type Source } from "../../src/text/source.js";
import type { Span } from "../../src/text/spans.js";
import { type Element, elementsOf } from "./elements.js";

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

type Mention = Omit<Link, "path"> & { readonly url: string };

const SITE = "http://site.invalid/";
const URL_ATTRIBUTES = ["src", "href", "data", "poster", "background"];
/** What these name is only loaded when the user follows them. */
const HYPERLINKS = ["a", "area", "base"];

const CSS_IMPORT = /@import\s*(?:url\(\s*)?(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"');]+))/dgi;
const CSS_URL = /(?:url|image-set)\(\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'()]+))/dgi;
/** Any string that looks like a file's name: imports, import maps, workers and `fetch` all use one. */
const JS_FILE_NAME = /["'`]([^"'`\n<>]{1,300}\.\w{1,8}(?:[?#][^"'`\s]{0,300})?)(?=["'`])/dg;
const SOURCE_SET = /(?:^|,)\s*([^\s,]+)/dg;

/** The path of a site's file as the path of a URL. */
export const urlPathOf = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

/** An address for a site's file, which `pathOf` takes back. */
export const addressOf = (path: string): string => SITE + urlPathOf(path);

/** The file that an address stands for when it is read in the file `from`. Another host's address stands for none. */
export function pathOf(url: string, from = "", base = ""): string | undefined {
  try {
    const { href, pathname } = new URL(url, new URL(base, addressOf(from)));
    return href.startsWith(SITE)
      ? decodeURIComponent(pathname.slice(1)).replace(/(?<=^|\/)$/, "index.html")
      : undefined;
  } catch {
    return undefined;
  }
}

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
  if (element.name === "script") return [...inAttributes, ...scan(text, element.content, JS_FILE_NAME)];
  return element.name === "style" ? [...inAttributes, ...inCss(text, element.content)] : inAttributes;
}

/** The files that `source` names. `page` is the path of the page that it is part of. */
export function linksOf(source: Source, page: string): Link[] {
  const { text, language, path: own } = source;
  const whole = { start: 0, end: text.length };
  const resolve = (mentions: readonly Mention[], from: string, base?: string): Link[] =>
    mentions.flatMap(({ url, ...link }) => {
      const path = pathOf(readableText({ ...source, text: url }), from, base);
      return path === undefined || path === own ? [] : [{ ...link, path }];
    });
  if (language === "css") return resolve(inCss(text, whole), own);
  if (language === "js") {
    // An import is relative to its script, and most other addresses to the page.
    const names = scan(text, whole, JS_FILE_NAME);
    return [...resolve(names, own), ...resolve(names, page)];
  }
  if (language !== "html") return [];
  const elements = elementsOf(text);
  const base = elements.find(({ name }) => name === "base")?.attributes.get("href")?.value;
  const mentions = elements.flatMap((element) => inElement(text, element));
  return resolve(mentions, own, base);
}
