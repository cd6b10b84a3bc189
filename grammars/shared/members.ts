import type { Binding } from "../../src/syntax/names.js";

/** With no types, members are linked by name alone. So of several declarations any one may go, though not all. */
export const withAlternatives = (binding: Binding): Binding =>
  binding.declarations.length > 1 && binding.kind !== "type"
    ? { ...binding, needsAny: true, declarations: binding.declarations.map((each) => ({ ...each, redundant: true })) }
    : binding;
