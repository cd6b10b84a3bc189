import mime from "mime";
import type { Source } from "../../src/text/source.js";

/** The language that a page is reduced as, whatever its name. */
export const PAGE_LANGUAGE = "html";

/** Documents that are reduced as HTML, but that a browser must not read as HTML. */
const XML = /[/+]xml$/;

/** The `Content-Type` of a file. How the page uses it counts before its name, as in `app.js.download`. */
export function mediaTypeOf({ path, language }: Source): string {
  const byName = mime.getType(path) ?? "application/octet-stream";
  return XML.test(byName) ? byName : (mime.getType(language ?? "") ?? byName);
}

export const isScript = ({ language }: Source): boolean => language === "js";
export const isData = ({ language }: Source): boolean => language === "json";
/** What a page links and does not fetch. */
export const isCode = (file: Source): boolean => isScript(file) || file.language === "css";

export const hasScript = (file: Source): boolean =>
  isScript(file) || (file.language === PAGE_LANGUAGE && /<script|\son[a-z]+\s*=/i.test(file.text));
