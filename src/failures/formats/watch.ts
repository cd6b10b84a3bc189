import { type Format, formatOf } from "../format.js";

/** `coppice watch` names the rule by its place. The message before that may quote any part of the input. */
export const watch: Format = formatOf("broken rule", /^ {2}(breaks the rule at ".*")$/m);
