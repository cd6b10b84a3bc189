import type { LanguageDefinition } from "../../src/passes/definition.js";
import { dropBlocks, unbindProperties, unclosedIn } from "./components.js";
import { dropUnlinkedNames, dropUnmatchedRules } from "./links.js";
import {
  dropAttributes,
  dropEndTags,
  dropQuotes,
  dropTags,
  dropText,
  mergeScripts,
  moveLast,
  plainTags,
} from "./markup.js";
import { NESTED } from "./nested.js";
import { inlineReads } from "./reads.js";
import { inlineStyles } from "./styles.js";
import { build, SCRIPT_LANGUAGE, STYLE_LANGUAGE } from "./tree.js";

const CONTENT = ["element", "text", "comment", "doctype", "stray_tag"];
export const HTML: LanguageDefinition = {
  name: "html",
  extensions: [".html", ".htm", ".xhtml"],
  parser: "html",
  standIns: [],
  joiners: ["="],
  atoms: ["value"],
  prose: ["text", "words", "doctype"],
  embeds: (text) => [
    "js",
    "css",
    "json",
    ...(SCRIPT_LANGUAGE.test(text) ? ["ts", "tsx"] : []),
    ...(STYLE_LANGUAGE.test(text) ? ["scss", "sass", "less"] : []),
  ],
  build,
  isOptional: ({ type }) => CONTENT.includes(type) || ["attribute", "value"].includes(type),
  fits: (place, type) => CONTENT.includes(place.type) && CONTENT.includes(type),
  // White space between elements can matter, so it is only squeezed.
  spacing: (left, right) => (left.language === right.language ? undefined : ""),
  passes: [
    dropUnmatchedRules,
    dropUnlinkedNames,
    dropText,
    dropBlocks,
    unbindProperties,
    dropAttributes,
    dropEndTags,
    mergeScripts,
    inlineReads,
    inlineStyles,
    dropTags,
    dropQuotes,
    plainTags,
    moveLast,
  ],
};

/** Its trees are made of HTML's nodes, so HTML's rules and passes serve. */
export const XML: LanguageDefinition = {
  name: "xml",
  extensions: [".xml", ".svg", ".vue", ".svelte", ".xsl", ".xslt"],
  parser: HTML.parser,
  standIns: [],
  embeds: () => [HTML.name],
  build: (span, parent, context) => build(span, parent, context, NESTED),
  flawsIn: unclosedIn,
};
