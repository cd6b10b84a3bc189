// What the parsers of JavaScript and TypeScript misread.
import { as, blank, type Disguise } from "../shared/disguises.js";

export const JS_DISGUISES: readonly Disguise[] = [
  // V8's `%Native(…)` reads as the call of a function whose name starts with a dollar sign.
  [/(?<![\w$\]] ?|\))%(?=_?[A-Z]\w*\()|(?<=\b(?:return|await|yield|typeof|else|do) )%(?=_?[A-Z])/g, as("$")],
  [/(?<=\bimport )defer(?= ?\*)/g, blank],
  [/(?<=\bexport\b[^;"'()=]{1,200}\bfrom ?["'][^"'\n]*["'] ?)with ?\{[^{}\n]*\}/g, blank],
];

export const TS_DISGUISES: readonly Disguise[] = [
  ...JS_DISGUISES,
  [/(?<=\bexport\s+)type(?=\s*\*)/g, blank],
  [/(?<=[<,] ?)(?:in out|in|out)(?= [A-Z]\w*(?:[,>]| extends | =))/g, blank],
  [/(?<=\bstatic )accessor(?= [\w#])/g, blank],
  [/(?<=\bfor ?\()using(?= \w+ of )/g, as("const")],
];
