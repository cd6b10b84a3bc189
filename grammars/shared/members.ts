import type { Binding } from "../../src/syntax/names.js";

/**
 * Types are not known, so a use of a member is linked to every declaration of that name. This marks each of those
 * declarations as one that may go, as long as one of them stays.
 */
export const withAlternatives = (binding: Binding): Binding =>
  binding.declarations.length > 1 && binding.kind !== "type"
    ? { ...binding, needsAny: true, declarations: binding.declarations.map((each) => ({ ...each, redundant: true })) }
    : binding;
