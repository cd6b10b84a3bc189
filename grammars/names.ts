// The names alone, so that the command line can list them without loading any grammar.
import { UNITS } from "../src/text/units.js";

const GRAMMAR_NAMES = "html js c css json ts tsx cpp python rust go java xml scss sass less shell yaml toml".split(" ");

/** Every name that `--lang` takes. */
export const LANGUAGE_NAMES: readonly string[] = [...GRAMMAR_NAMES, ...UNITS];
