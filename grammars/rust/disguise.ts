// The parser reads a macro's arguments as bare tokens. Those of the standard macros are expressions, so these pass for calls.
import type { Mask } from "../shared/disguises.js";

const MACROS =
  "e?print(?:ln)?|format|write(?:ln)?|panic|(?:debug_)?assert(?:_eq|_ne)?|unreachable|todo|unimplemented|dbg|vec";
/** Comments and literals come first, so that the brackets in them do not count. */
const TOKEN = new RegExp(
  String.raw`//.*|/\*[^]*?\*/|\bb?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'|\b(?:${MACROS})![([]|[()[\]{};]`,
  "g",
);

/** `vec![0; 6]` → `vec_(0, 6)` */
export const disguise: Mask = (view) => {
  const isCall: boolean[] = [];
  return view.replace(TOKEN, (token) => {
    const opensCall = /^\w+![([]$/.test(token);
    if (opensCall || /^[([{]$/.test(token)) isCall.push(opensCall);
    if (opensCall) return `${token.slice(0, -2)}_(`;
    if (/^[)\]}]$/.test(token) && isCall.pop()) return ")";
    return token === ";" && isCall.at(-1) ? "," : token;
  });
};
