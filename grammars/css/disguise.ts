// What tree-sitter-css misreads in today's CSS.
import { blank, disguising, filledWith } from "../shared/disguises.js";

const VALUE = String.raw`(?:[\w.%-]+(?:\([^(){};]*\))?(?: ?\/ ?[\d.]+)?)`;
const RANGE = new RegExp(String.raw`(?<=\(\s*)${VALUE}(?:\s*(?:[<>]=?|=)\s*${VALUE}){1,2}(?=\s*\))`, "g");

export const disguise = disguising([
  // A range, such as `400px <= width < 700px`, reads as the name of a feature.
  [/@(?:media|container|custom-media|import)\b[^{};]*/g, (prelude) => prelude.replace(RANGE, filledWith("x"))],
  [/(?<=@container\s+)(?!not\b)[\w-]+(?=\s+\()/g, blank],
  [/(?<=@layer\s[\w\s,.-]{0,200})\.(?=[\w-])/g, filledWith("-")],
  [/(?<=@page\s*[\w-]*):(?=\w)/g, blank],
  [/(?<=\[[\w-]+[~|^$*]?=(?:[\w-]+ |"[^"\n]*" ?))[is](?=\])/g, blank],
  [/(?<=[{},]\s*)\d*\.\d+(?=%\s*[,{])/g, filledWith("0")],
]);
