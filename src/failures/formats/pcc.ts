import { type Format, formatOf, INTERNAL_ERROR } from "../format.js";

/** After a fault, pcc names only the line that it had reached, which may lie in any header. */
export const pcc: Format = formatOf(INTERNAL_ERROR, /^((?:major )?internal compiler error): .*, line \d+$/m, () => ({
  isGeneric: true,
}));
