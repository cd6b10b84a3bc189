import type { LanguageDefinition } from "../../src/passes/definition.js";
import { C } from "../c/index.js";
import { mergeNames } from "../shared/merging.js";
import { dropResults } from "../shared/results.js";
import { dropStages } from "../shared/stages.js";
import { carveFailure } from "../traced/carve-failure.js";
import { bypassClasses, evaluateTraits, inlineAliases } from "./aliases.js";
import { callLambdas, directCalls } from "./call-lambdas.js";
import { dropParameters, inlineCalls } from "./calls.js";
import { dropForwardDeclarations, liftMembers, mergeBases, replaceClasses } from "./classes.js";
import { CHECKER } from "./diagnostics.js";
import { carveInstantiations, sliceInstances } from "./instances.js";
import { makeLambdas } from "./make-lambdas.js";
import { bind } from "./names.js";
import { flattenNamespaces, joinNamespaces } from "./namespaces.js";
import { adapt, EMPTY, fits, INT, isFault, isOptional, VOID } from "./places.js";
import { CPP_PROBING } from "./probes.js";
import { retainers } from "./retained.js";
import { dropDirectives, sliceBodies, sliceDeclarations, sliceMembers } from "./slice.js";
import { spacing } from "./spacing.js";
import { dropSpecifiers, openClasses, shortenKeywords } from "./specifiers.js";
import { fixTemplateParameters, plainArguments, promoteSpecialisations } from "./templates.js";
import { build } from "./tree.js";
import { LANGUAGE, MOST_UNITS } from "./unit.js";
import { dropVariables } from "./variables.js";

/** C's passes that C++ forbids, or has its own for. */
const NOT_FROM_C = new Set([
  "imply-int",
  "name-records",
  "inline-records",
  "drop-parameters",
  "empty-functions",
  "dissolve-fields",
]);

export const CPP: LanguageDefinition = {
  ...C,
  name: LANGUAGE,
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".ii"],
  parser: "cpp",
  roles: { ...C.roles, call: "call_expression new_expression" },
  standIns: [
    ...(C.standIns ?? []),
    [EMPTY, "{}"],
    [INT, "int"],
    [VOID, "void"],
    ["placeholder_type_specifier", "auto"],
  ],
  atoms: [...(C.atoms ?? []), "raw_string_literal", "user_defined_literal", "operator_name"],
  joiners: ["="],
  build,
  ignoresRules: true,
  incrementalUpTo: MOST_UNITS,
  // A library is sliced by its tokens, and its templates may name what is no longer declared.
  exactUpTo: 10_000,
  builtIns: /^(?:__\w+|_[A-Z]\w*|int|char|float|double|void|bool|this|std)$/,
  isOptional,
  isFault,
  fits,
  adapt,
  bind,
  retainers,
  spacing,
  probing: CPP_PROBING,
  preprocessor: ["c++", "-E", "-P", "-x", "c++"],
  checker: CHECKER,
  passes: [
    sliceDeclarations,
    sliceMembers,
    sliceBodies,
    carveInstantiations,
    sliceInstances,
    dropVariables,
    dropDirectives,
    dropSpecifiers,
    openClasses,
    flattenNamespaces,
    joinNamespaces,
    replaceClasses,
    evaluateTraits,
    inlineAliases,
    bypassClasses,
    plainArguments,
    fixTemplateParameters,
    promoteSpecialisations,
    dropForwardDeclarations,
    mergeBases,
    liftMembers,
    callLambdas,
    directCalls,
    dropStages,
    inlineCalls,
    dropParameters,
    carveFailure((value) => value),
    shortenKeywords,
    makeLambdas,
    {
      ...dropResults(["function_definition", "lambda_expression"], "type", "void"),
      effect: "bypassed",
      stage: "polish",
    },
    mergeNames(["class", "type"], ["function", "template"]),
    ...(C.passes ?? []).filter(({ name }) => !NOT_FROM_C.has(name)),
  ],
};
