// Rewrites that simplify types.
import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { pruning, withSpace } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { child, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { contains, outermost } from "../../src/text/spans.js";
import { argumentsOf } from "../shared/expressions.js";
import type { Parameter } from "../shared/functions.js";
import { operatorOf } from "../shared/logic.js";
import { initialValueOf } from "../shared/variables.js";
import { bare, declaratorOf, declaratorsOf, isAtFileLevel, isRecord, nameIn, specifiersOf } from "./declarators.js";
import { C_FUNCTIONS } from "./functions.js";

const ofKind = (kind: string, draft: Draft): Binding[] =>
  draft.names.bindings.filter((binding) => binding.kind === kind && binding.declarations.length === 1);

const declaredName = ({ declarations: [first] }: Binding): Node => first?.name as Node;

/** Whether a type's name stands for a number, as far as the files say. */
function isScalar(type: Node, draft: Draft): boolean {
  const seen = new Set<Node>();
  for (let node: Node | undefined = type; node && !seen.has(node) && !isRecord(node); ) {
    seen.add(node);
    const name: Node | undefined = draft.names.of(node)?.declarations[0]?.name;
    if (!name) return draft.textOf(node) !== "void";
    node = declaratorOf(name) === name ? child(name.parent, "type") : undefined;
  }
  return false;
}

const isNamedType = ofType("primitive_type", "type_identifier", "sized_type_specifier");

/** `uint8_t a; unsigned long b;` → `int a; int b;`, for all types at once. */
export const plainTypes: Pass = {
  name: "plain-types",
  on: "root",
  chance: 0.6,
  offers: (root, draft) =>
    choiceOf(
      findOutermost(root, (node) => isNamedType(node) && node.field === "type").filter(
        (type) => draft.textOf(type) !== "int" && isScalar(type, draft),
      ),
      (types) => editOf(types.map((type) => replace(type, "int"))),
    ),
};

/** Puts a typedef's type in place of one use, and its pointers and dimensions around what is declared there. */
function spelledOut(use: Node, base: string, [before, after]: readonly string[]): Splice[] {
  const declarators = use.field === "type" ? declaratorsOf(use.parent as Node).map(bare) : [];
  if (declarators.length === 0) return [replace(use, `${base}${before}${after}`)];
  const [open, close] = after === "" ? ["", ""] : ["(", ")"];
  const around = (node: Node): Splice[] =>
    node.children.length === 0 || node.type === "array_declarator"
      ? [insert(node.start, `${before}`), insert(node.end, `${after}`)]
      : [insert(node.start, before + open), insert(node.end, close + after)];
  return [replace(use, base), ...declarators.flatMap(around)];
}

/** `typedef char *text; text a;` → `char *a;` */
export const inlineTypedefs: Pass = {
  name: "inline-typedefs",
  on: "root",
  chance: 0.85,
  offers: (_, draft) =>
    ofKind("type", draft).flatMap((binding) => {
      const name = declaredName(binding);
      const declarator = declaratorOf(name);
      const [definition, type] = [declarator?.parent, child(declarator?.parent, "type")];
      const keyword = definition?.children.find((node) => node.type === "typedef");
      if (!declarator || !definition || !type || !keyword || binding.uses.length === 0) return [];

      const base = draft.text.slice(keyword.end, (declaratorsOf(definition)[0] as Node).start).trim();
      const around = [draft.text.slice(declarator.start, name.start), draft.text.slice(name.end, declarator.end)];
      const edit = (text: string, gone: readonly Splice[]): Edit =>
        editOf([...gone, ...binding.uses.flatMap((use) => spelledOut(use, text, around))]);
      const tag = child(type, "body") && child(type, "name");
      if (tag) return { edit: edit(draft.text.slice(type.start, tag.end), [remove(keyword), remove(declarator)]) };
      return child(type, "body") && binding.uses.length > 1
        ? []
        : { edit: edit(base, pruning([binding.declarations[0]?.whole ?? declarator], draft)) };
    }),
};

/** `struct s { int a; }; struct s b;` → `struct { int a; } b;` */
export const inlineRecords: Pass = {
  name: "inline-records",
  on: "root",
  chance: 0.8,
  offers: (_, draft) =>
    ofKind("tag", draft).flatMap(({ declarations: [declaration], uses }) => {
      const body = child(declaration?.name.parent, "body");
      const first = body && uses.find((use) => !contains(body, use));
      if (!declaration || !body || !first) return [];
      const defined =
        uses.length === 1 && declaration.whole
          ? replace(first, draft.textOf(body))
          : insert(first.end, draft.textOf(body));
      const holder = body.parent?.parent as Node;
      const isAlone = holder.type.endsWith("declaration") && declaratorsOf(holder).length === 0;
      return isAlone ? { edit: editOf([...pruning([holder], draft), defined]) } : [];
    }),
};

/** `struct s { int a; }; struct s b; struct s f(struct s);` → `typedef struct { int a; } s; s b; s f(s);` */
export const nameRecords: Pass = {
  name: "name-records",
  on: "root",
  chance: 0.8,
  stage: "polish",
  offers: (_, draft) =>
    ofKind("tag", draft).flatMap((binding) => {
      const name = declaredName(binding);
      const record = name.parent as Node;
      const declaration = record.parent as Node;
      if (declaration.type !== "declaration" || binding.uses.some((use) => contains(record, use))) return [];
      const rest = declaratorsOf(declaration).length > 0 ? `;\n${binding.name} ` : "";
      const specifiers = remove({ start: declaration.start, end: record.start });
      const uses = binding.uses.map((use) => replace(use.parent as Node, binding.name));
      return {
        edit: editOf([
          specifiers,
          insert(declaration.start, "typedef "),
          remove(name),
          insert(record.end, ` ${binding.name}${rest}`),
          ...uses,
        ]),
      };
    }),
};

const fieldsOf = (record: Node | undefined): Node[] => namedChildren(child(record, "body")).flatMap(declaratorsOf);

/** The struct or union that a type stands for, through tags and typedefs. */
function recordOf(type: Node | undefined, draft: Draft): Node | undefined {
  const seen = new Set<Node>();
  let node = type;
  while (node && !child(node, "body") && !seen.has(node)) {
    seen.add(node);
    const name = draft.names.of(isRecord(node) ? child(node, "name") : node)?.declarations[0]?.name;
    node = isRecord(name?.parent) ? name?.parent : child(name && declaratorOf(name)?.parent, "type");
  }
  return child(node, "body") ? node : undefined;
}

/** Each list of initial values that fills a struct, with that struct. */
function filledRecords(root: Node, draft: Draft): [list: Node, record: Node][] {
  const found: [Node, Node][] = [];
  const fill = (value: Node | undefined, type: Node | undefined, declarator: Node | undefined): void => {
    const record = value?.type === "initializer_list" ? recordOf(type, draft) : undefined;
    if (!value || !record) return;
    if (declarator?.type.endsWith("array_declarator")) {
      for (const item of namedChildren(value)) fill(item, type, child(declarator, "declarator"));
      return;
    }
    found.push([value, record]);
    const fields = fieldsOf(record);
    for (const [index, item] of namedChildren(value).entries())
      fill(item, child(fields[index]?.parent, "type"), fields[index]);
  };
  for (const node of findAll(root, ofType("init_declarator", "compound_literal_expression"))) {
    const typed = node.type === "init_declarator" ? node.parent : child(node, "type");
    fill(child(node, "value"), child(typed, "type"), child(node, "declarator") ?? child(typed, "declarator"));
  }
  return found;
}

/** `struct { int a, b; } s = {1, 2}; s.b` → `struct { int b; } s = {2}; s.b` */
export const dropFields: Pass = {
  name: "drop-fields",
  on: "root",
  chance: 0.7,
  offers: (root, draft) => {
    const lists = filledRecords(root, draft);
    const unused = [...new Set(lists.map(([, record]) => record))]
      .flatMap(fieldsOf)
      .filter((field) => !draft.names.of(nameIn(field))?.uses.length);
    return choiceOf(outermost(unused), (fields) => {
      const values = lists.flatMap(([list, record]) =>
        fieldsOf(record).flatMap((field, index) => (fields.includes(field) && namedChildren(list)[index]) || []),
      );
      const whole = (field: Node): Node =>
        declaratorsOf(field.parent as Node).every((other) => fields.includes(other)) ? (field.parent as Node) : field;
      return pruning(outermost([...fields.map(whole), ...values]), draft);
    });
  },
};

const selectionsOf = (field: Node, draft: Draft): Node[] =>
  (draft.names.of(nameIn(field))?.uses ?? []).flatMap(({ parent }) =>
    parent?.type === "field_expression" ? parent : [],
  );

/** `struct { int a; } s; s.a = 1;` → `struct {} s; int a; a = 1;`, or with one field, `int s; s = 1;` */
export const dissolveFields: Pass = {
  name: "dissolve-fields",
  on: "root",
  chance: 0.4,
  offers: (root, draft) =>
    findAll(root, (node) => isRecord(node) && fieldsOf(node).length > 0).flatMap((record) => {
      const fields = fieldsOf(record);
      let outer = record;
      while (outer.parent && !isAtFileLevel(outer)) outer = outer.parent;
      const typeText = (field: Node): string => draft.textOf(specifiersOf(field.parent as Node));
      const freed = fields.flatMap((field) => {
        const selections = selectionsOf(field, draft);
        const uses = selections.map((node) => remove({ start: node.start, end: (child(node, "field") as Node).start }));
        const moved = [
          insert(outer.start, `${typeText(field)} ${draft.textOf(field)};\n`),
          ...pruning([declaratorsOf(field.parent as Node).length > 1 ? field : (field.parent as Node)], draft),
        ];
        return selections.length > 0 && !field.parent?.children.some(ofType("bitfield_clause"))
          ? { edit: editOf([...moved, ...uses]), variant: "freed" }
          : [];
      });
      const [only] = fields;
      // Stars can join the name of a type, but the brackets of an array or a function cannot.
      const stars = only && /^([*\s]*)\w+$/.exec(draft.textOf(only))?.[1];
      if (!only || stars === undefined || fields.length > 1 || only.parent?.children.some(ofType("bitfield_clause")))
        return freed;
      const tag = draft.names.of(child(record, "name"));
      const whole = tag?.declarations[0]?.whole;
      const types = [...(whole ? [] : [record]), ...(tag?.uses ?? []).map((use) => use.parent as Node)];
      const uses = selectionsOf(only, draft).map((node) => {
        const operator = child(node, "operator") as Node;
        return replace({ start: operator.start, end: node.end }, operator.type === "->" ? "[0]" : "");
      });
      const edit = editOf([
        ...pruning(whole ? [whole] : [], draft),
        ...types.map((type) => replace(type, `${typeText(only)}${stars}`)),
        ...uses,
      ]);
      return [...freed, { edit, variant: "unwrapped" }];
    }),
};

/** Takes one `*`, `[…]` or `&` from around a use. */
function directUse(use: Node): Splice[] {
  let node = use;
  while (node.parent?.type === "parenthesized_expression") node = node.parent;
  const parent = node.parent as Node;
  const operator = child(parent, "operator");
  if (parent.type === "subscript_expression" && node.field === "argument")
    return [remove({ start: node.end, end: parent.end })];
  if (operator?.type === "*" && parent.type === "pointer_expression") return [remove(operator)];
  if (operator?.type === "->" && node.field === "argument") return [replace(operator, ".")];
  return parent.type === "assignment_expression" && node.field === "left" ? directValue(child(parent, "right")) : [];
}

function directValue(value: Node | undefined): Splice[] {
  const [inner] = namedChildren(value);
  if (!value || !inner || (value.type !== "initializer_list" && child(value, "operator")?.type !== "&")) return [];
  return [remove({ start: value.start, end: inner.start }), remove({ start: inner.end, end: value.end })];
}

/** What the calls and prototypes of a function need when a parameter takes a value in place of its address. */
function directArguments(name: Node, draft: Draft): Splice[] {
  const isOwn = (parameter: Parameter): boolean => parameter.name === name;
  const owner = C_FUNCTIONS.definitionsOf(draft).find(({ parameters }) => parameters.some(isOwn));
  if (!owner) return [];
  const index = owner.parameters.findIndex(isOwn);
  const stars = owner.prototypes.flatMap((list) => findAll(namedChildren(list)[index] ?? list, ofType("*")).slice(-1));
  const values = owner.calls.flatMap((call) => argumentsOf(call)[index] ?? []);
  return [
    ...stars.map(remove),
    ...values.flatMap((value) => (operatorOf(value) === "&" ? directValue(value) : insert(value.start, "*"))),
  ];
}

/** `int *p = &a, b[2] = {1, 2}; *p = b[1];` → `int p = a, b = 1; p = b;` */
export const dropIndirection: Pass = {
  name: "drop-indirection",
  on: "root",
  chance: 0.55,
  offers: (_, draft) =>
    [...ofKind("variable", draft), ...ofKind("field", draft)].flatMap((binding) => {
      const name = declaredName(binding);
      const level = name.parent as Node;
      if (level.type !== "pointer_declarator" && level.type !== "array_declarator") return [];
      const uses = binding.uses.flatMap((use) => directUse(binding.kind === "field" ? (use.parent as Node) : use));
      const splices = [...uses, ...directValue(initialValueOf(name))];
      if (splices.length > 0 && level.parent?.type === "parameter_declaration")
        splices.push(...directArguments(name, draft));
      return splices.length > 0 ? { edit: editOf([replace(level, binding.name), ...splices]) } : [];
    }),
};

/** `void f(int a) {} int b;` → `f(a) {} b;`, where the compiler still takes C89. */
export const implyInt: Pass = {
  name: "imply-int",
  on: "root",
  chance: 0.6,
  stage: "polish",

  offers: (root, draft) => {
    const isInt = (type: Node | undefined): boolean => ["int", "void"].includes(draft.textOf(type));
    const declarations = findOutermost(root, ofType("function_definition", "declaration")).filter(isAtFileLevel);
    const lists = declarations
      .flatMap((node) => (node.type === "function_definition" && child(child(node, "declarator"), "parameters")) || [])
      .filter((list) =>
        namedChildren(list).every(
          (parameter) => isInt(child(parameter, "type")) && child(parameter, "declarator")?.type === "identifier",
        ),
      );
    const typesIn = (node: Node): Node[] =>
      (node.type === "parameter_list" ? namedChildren(node) : [node]).flatMap((typed) => child(typed, "type") ?? []);
    const types = declarations.flatMap(typesIn).filter(isInt);
    return choiceOf(outermost([...types, ...lists.filter((list) => typesIn(list).length > 0)]), (parts) =>
      editOf(
        parts.flatMap((part) => (isInt(part) ? [part] : typesIn(part))).map((type) => remove(withSpace(type, draft))),
      ),
    );
  },
};
