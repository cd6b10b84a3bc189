// The functions that may follow a LOAD's USING.
import type { Format } from "../graph/graph.js";
import { unescaped } from "./tokens.js";

const delimiterOf = (written: string): string => unescaped(written.replace(/^\\x(\w\w)$/, "\\u00$1"));

export function formatOf(loader: string, [delimiter, ...options]: readonly string[]): Format {
  const has = (option: string): boolean => options.some((given) => given.trim().toUpperCase() === option);
  const name = loader.replace(/.*\./, "").toUpperCase();
  // With -tagFile or -tagPath, the first field is not in the file.
  if (name === "PIGSTORAGE" && !/-tag/i.test(options.join()))
    // No line holds a line end, so that is a common way to ask for whole lines.
    return { delimiter: delimiter === "\n" ? undefined : delimiterOf(delimiter || "\t") };
  if (name === "TEXTLOADER") return { delimiter: undefined };
  // Other libraries have a JsonLoader too, which gives one map.
  if (/^(org\.apache\.pig\.builtin\.)?JsonLoader$/i.test(loader)) return { delimiter: undefined, isJson: true };
  if (name !== "CSVLOADER" && name !== "CSVEXCELSTORAGE") return { delimiter: "\t", unknownLoader: loader };
  const quoting = has("YES_MULTILINE") ? "multiline" : "line";
  return { delimiter: delimiterOf(delimiter || ","), quoting, hasHeader: has("SKIP_INPUT_HEADER") };
}
