import type { LanguageDefinition } from "../../src/passes/definition.js";
import type { Roles } from "../../src/syntax/roles.js";
import { closest, ofType } from "../../src/syntax/tree.js";
import { flattening } from "../modules/flatten.js";
import { modulePasses } from "../modules/passes.js";
import { emptyFunctions } from "../shared/bodies.js";
import { disguising } from "../shared/disguises.js";
import { IDIOMS } from "../shared/idioms.js";
import { inlineFunctions } from "../shared/inlining.js";
import { mergeVariables } from "../shared/merging.js";
import { dropParameters } from "../shared/parameters.js";
import { retainersOf } from "../shared/retained.js";
import { moveCalls } from "../shared/sinks.js";
import { dropStages } from "../shared/stages.js";
import { dropWithUses, inlineVariables, propagateValues } from "../shared/variables.js";
import { carveFunctions } from "../traced/carve-functions.js";
import { TRACED_PASSES } from "../traced/index.js";
import { carveCalls, carveOperations } from "./carve.js";
import { JS_DISGUISES } from "./disguise.js";
import { functionBodies, JS_FUNCTIONS, makeArrows, unwrapAsync } from "./functions.js";
import {
  callCallbacks,
  directCalls,
  plainKeys,
  plainParameters,
  unboxCollections,
  unwrapCallbacks,
  unwrapPatterns,
} from "./indirection.js";
import { inlineComponents, plainElements, unwrapElements } from "./jsx.js";
import { freeProperties, inlineProperties, mergeClasses, selectItems, unwrapClasses } from "./members.js";
import { skipBarrels } from "./modules/barrels.js";
import { JS_MODULES } from "./modules/index.js";
import { dropManifest } from "./modules/manifest.js";
import { bind, FUNCTIONS } from "./names.js";
import { adapt, fits, ifEmptied, isFault, isOptional, LOOPS } from "./places.js";
import { JS_PROBING } from "./probes.js";
import { spacing } from "./spacing.js";
import { typeErrorsIn } from "./type-errors.js";
import { BUILT_INS, flawsIn } from "./validity.js";
import { dropSemicolons, foldConstants, plainDeclarations } from "./values.js";

const ROLES: Roles = {
  block: "statement_block program switch_case switch_default",
  loop: "for_statement for_in_statement while_statement do_statement",
  return: "return_statement",
  branch: "if_statement",
  conditional: "ternary_expression",
  assignment: "assignment_expression augmented_assignment_expression",
  update: "update_expression",
  call: "call_expression new_expression",
  member: "member_expression",
  indexing: "subscript_expression",
  sequence: "sequence_expression",
  primary: "array call_expression parenthesized_expression regex string template_string",
  holder: "arguments parenthesized_expression return_statement variable_declarator array pair",
};

export const JAVASCRIPT: LanguageDefinition = {
  name: "js",
  extensions: [".js", ".mjs", ".cjs", ".jsx"],
  parser: "javascript",
  roles: ROLES,
  blocks: ["program", "statement_block"],
  standIns: [
    ["number", "0"],
    ["identifier", "a"],
    ["number", "1"],
    ["array", "[]"],
    ["empty_statement", ";"],
    ["statement_block", "{}"],
  ],
  atoms: ["string", "template_string", "regex", "jsx_element", "jsx_self_closing_element"],
  prose: ["string_fragment", "regex_pattern", "regex_flags", "jsx_text"],
  confined: {
    return_statement: FUNCTIONS,
    yield_expression: FUNCTIONS,
    super: ["method_definition"],
    private_property_identifier: ["class_body"],
    break_statement: [...LOOPS, "switch_statement", "labeled_statement"],
    continue_statement: LOOPS,
  },
  opaque: /\/\*[\s\S]*?\*\/|(?<![:\\])\/\/.*|(?<!\\)".*?(?<!\\)(?:\\\\)*"|(?<!\\)'.*?(?<!\\)(?:\\\\)*'/,
  disguise: disguising(JS_DISGUISES),
  isOptional,
  ifEmptied,
  fits,
  adapt,
  isFault,
  flawsIn,
  runTimeFlawsIn: typeErrorsIn,
  builtIns: BUILT_INS,
  bind,
  spacing,
  retainers: retainersOf,
  probing: JS_PROBING,
  flatten: flattening(JS_MODULES),
  configuration:
    /^(?:package(?:-lock)?|[jt]sconfig(?:\.[\w-]+)*|deno)\.json$|\.config\.[cm]?[jt]s$|^\.\w+rc(?:\.\w+)?$/,
  passes: [
    ...modulePasses(JS_MODULES),
    skipBarrels(JS_MODULES),
    dropManifest,
    ...TRACED_PASSES,
    carveCalls,
    carveFunctions,
    carveOperations,
    emptyFunctions(functionBodies, "{}"),
    dropWithUses(["variable"]),
    inlineFunctions(JS_FUNCTIONS),
    dropParameters(JS_FUNCTIONS),
    inlineVariables,
    propagateValues,
    inlineProperties,
    selectItems,
    freeProperties,
    mergeVariables(
      () => "",
      (name) => closest(name, ofType("statement_block", ...FUNCTIONS)),
    ),
    foldConstants,
    plainDeclarations,
    dropStages,
    unwrapElements,
    plainElements,
    inlineComponents,
    unwrapAsync,
    unwrapClasses,
    mergeClasses,
    unwrapCallbacks,
    callCallbacks,
    unwrapPatterns,
    directCalls,
    plainKeys,
    plainParameters,
    unboxCollections,
    ...IDIOMS,
    makeArrows,
    moveCalls,
    dropSemicolons,
  ],
};
