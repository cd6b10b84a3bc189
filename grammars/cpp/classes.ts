// Rewrites that take classes apart.
import { choiceOf, type Pass, type Proposal } from "../../src/passes/pass.js";
import { editOf, insert, type Splice } from "../../src/text/edit.js";
import { outermost, totalLength } from "../../src/text/spans.js";
import { argumentTexts, lastArguments, wholeSpellingOf } from "./aliases.js";
import { calleeOf } from "./calls.js";
import type { Declaration } from "./declarations.js";
import { dropping, droppingItems, spelled, writing } from "./edits.js";
import type { Entity } from "./entities.js";
import { instancesOf } from "./evaluate.js";
import { basesOf, isStandard, nameOf, parametersOf, patternOf, qualifierOf, spellingOf, typeNameIn } from "./forms.js";
import { conditionsOf } from "./reach.js";
import { weightOf } from "./retained.js";
import { substituted } from "./substitution.js";
import { isUsed } from "./templates.js";
import { isIn, isName, type Range, single, type Tokens } from "./tokens.js";
import { mentionsOutside, type Unit, unitOf } from "./unit.js";

const classesOf = ({ declarations }: Unit): Declaration[] =>
  declarations.filter(({ kind, body }) => kind === "class" && body !== undefined);

function merged(unit: Unit, derived: Declaration, position: number): Splice[] {
  const { tokens, entities } = unit;
  const { colon = 0, body = 0, names } = derived;
  const name = typeNameIn(tokens, basesOf(tokens, derived)[position] as Range);
  const [entity] = entities.at(name);
  if (name === undefined || !entity || entity.declarations.includes(derived)) return [];
  const base = instancesOf(tokens, entity.declarations, argumentTexts(tokens, name)).find(
    ({ declaration }) => declaration.kind === "class" && declaration.body !== undefined,
  );
  if (!base) return [];
  const values = new Map([...base.values, [entity.name, tokens.at(names[0] ?? -1)]]);
  const listed = tokens.split({ from: colon + 1, to: body }).map((item) => [tokens.textOf(item)]);
  const bases = listed
    .with(
      position,
      basesOf(tokens, base.declaration).map((item) => substituted(tokens, item, values)),
    )
    .flat();
  const others = mentionsOutside(entity).filter((mention) => mention !== name);
  return [
    writing(tokens, { from: colon, to: body }, bases.length > 0 ? `: ${bases.join(", ")}` : ""),
    insert(tokens.end(body), substituted(tokens, tokens.inside(base.declaration.body as number), values)),
    ...others.map((mention) => writing(tokens, spellingOf(tokens, mention), tokens.at(names[0] ?? -1))),
    ...entity.declarations.flatMap((each) => dropping(tokens, each)),
  ];
}

/** `struct a { int b; }; struct c : a { int d; };` → `struct c { int b; int d; };` */
export const mergeBases: Pass = {
  name: "merge-bases",
  on: "root",
  chance: 0.6,
  offers: (_, draft) => {
    const unit = unitOf(draft);
    return classesOf(unit).flatMap((derived) =>
      basesOf(unit.tokens, derived).map((_, position) => ({ edit: editOf(merged(unit, derived, position)) })),
    );
  },
};

/** `template <class = int> struct a; template <class T> struct a {};` → `template <class T = int> struct a {};` */
export const dropForwardDeclarations: Pass = {
  name: "drop-forward-declarations",
  on: "root",
  chance: 0.9,
  effect: "bypassed",
  offers: (_, draft) => {
    const { tokens, entities } = unitOf(draft);
    const parts = entities.all.flatMap(({ declarations, mentions }) => {
      const [first, next] = declarations.filter(
        (each) => each.kind === "class" && patternOf(tokens, each) === undefined,
      );
      if (!first || !next || first.body !== undefined || declarations[1] !== next) return [];
      if (mentions.some((name) => name < next.from)) return [];
      const later = parametersOf(tokens, next.headers.at(-1));
      const fallbacks = parametersOf(tokens, first.headers.at(-1)).flatMap(({ fallback }, index) =>
        fallback && later[index] ? insert(tokens.end(later[index].to - 1), ` = ${tokens.textOf(fallback)}`) : [],
      );
      return { ...tokens.span(first), splices: [...dropping(tokens, first), ...fallbacks] };
    });
    // An edit to a template's header fails for as long as another declaration repeats it.
    return choiceOf(outermost(parts), (chosen) => editOf(chosen.flatMap(({ splices }) => splices)));
  },
};

/** What a member loses when it stands outside its class. */
function unbound(tokens: Tokens, member: Declaration): Splice[] {
  const { parameters, body, to } = member;
  const trailing = parameters === undefined ? [] : tokens.outer({ from: tokens.after(parameters), to: body ?? to });
  const words = [...trailing, ...tokens.outer({ from: member.head, to: member.names[0] ?? to })].filter((index) =>
    (index > (parameters ?? to) ? /^(?:const|&&?|override)$/ : /^(?:virtual|friend|mutable)$/).test(tokens.at(index)),
  );
  const selves = tokens.filter(member, (word, index) => word === "this" && tokens.at(index + 1) === "->");
  return [...words.map(single), ...selves.map((from) => ({ from, to: from + 2 }))].flatMap((range) =>
    dropping(tokens, range),
  );
}

/** One template header with the parameters of several. */
const headerOf = (tokens: Tokens, lists: readonly number[]): string =>
  lists.length > 0 ? `template <${lists.map((list) => tokens.textOf(tokens.inside(list))).join(", ")}> ` : "";

/** Moves members in front of their class. One that `isTemplate` takes the class's parameters, and its uses their arguments. */
function lifting(
  unit: Unit,
  owner: Declaration,
  members: readonly Declaration[],
  isTemplate: (member: Declaration) => boolean,
): Splice[] {
  const { tokens, entities } = unit;
  const [header] = owner.headers;
  const given = lastArguments(tokens, entities.declaredBy(owner).flatMap(mentionsOutside));
  const own = parametersOf(tokens, header).map(({ name }) => tokens.at(name ?? -1));
  const atUses = members.flatMap((member) =>
    entities.declaredBy(member).flatMap((entity) =>
      mentionsOutside(entity).map((name) => {
        const texts = [
          ...(isTemplate(member) ? (isIn(name, owner) ? own : given) : []),
          ...argumentTexts(tokens, name),
        ];
        return writing(tokens, calleeOf(tokens, name), entity.name + (texts.length > 0 ? `<${texts.join(", ")}>` : ""));
      }),
    ),
  );
  const texts = members.map((member) => {
    const lists = [...(isTemplate(member) && header !== undefined ? [header] : []), ...member.headers];
    return `${headerOf(tokens, lists)}${spelled(tokens, { from: member.head, to: member.to }, [...unbound(tokens, member), ...atUses])}\n`;
  });
  return [
    insert(tokens.start(owner.from), texts.join("")),
    ...members.flatMap((member) => dropping(tokens, member)),
    ...atUses,
  ];
}

/** `template <class T> struct a { a(T) {…} }; a<int> b(1);` → `template <class T> int a(T) {…} int b = a<int>(1);` */
function asFunction(unit: Unit, owner: Declaration): Proposal[] {
  const { tokens, entities } = unit;
  const [only, ...others] = owner.members;
  if (!only || others.length > 0 || only.colon || nameOf(tokens, only) !== nameOf(tokens, owner)) return [];
  const atUse = (name: number): Splice[] => {
    const { from, to } = spellingOf(tokens, name);
    if (!isName(tokens.at(to))) return tokens.at(from - 1) === "new" ? dropping(tokens, single(from - 1)) : [];
    const call = tokens.textOf({ from, to }) + (tokens.opens(to + 1, "(") ? "" : "()");
    return [writing(tokens, { from, to: to + 1 }, `int ${tokens.at(to)} = ${call}`)];
  };
  const text = `${headerOf(tokens, [...owner.headers, ...only.headers])}int ${tokens.textOf({ ...only, from: only.head })}`;
  const atUses = entities.declaredBy(owner).flatMap(mentionsOutside).flatMap(atUse);
  return [{ edit: editOf([writing(tokens, owner, text), ...atUses]), variant: "constructor" }];
}

/** `struct a { void f() {} }; a().f();` → `void f() {} struct a {}; f();`, or all members at once, and the class goes. */
export const liftMembers: Pass = {
  name: "lift-members",
  on: "root",
  chance: 0.6,
  offers: (_, draft) => {
    const unit = unitOf(draft);
    const { tokens, entities } = unit;
    return classesOf(unit).flatMap((owner): Proposal[] => {
      const members = owner.members.filter(
        (member) => entities.declaredBy(member).length > 0 && !/^operator\W/.test(tokens.at(member.names[0] ?? -1)),
      );
      if (members.length === 0) return asFunction(unit, owner);
      const parameters = parametersOf(tokens, owner.headers[0]);
      const needsParameters = (member: Declaration): boolean =>
        parameters.some((parameter) => isUsed(tokens, parameter, member));
      const dissolved = (isTemplate: (member: Declaration) => boolean): Splice[] => [
        ...lifting(unit, owner, members, isTemplate),
        ...entities
          .declaredBy(owner)
          .flatMap((entity) => [
            ...entity.declarations.flatMap((each) => dropping(tokens, each)),
            ...mentionsOutside(entity).map((name) => writing(tokens, spellingOf(tokens, name), "int")),
          ]),
      ];
      // The bug may need a function to be inside a template, whether or not it uses the parameters.
      const staysTemplate = (member: Declaration): boolean => needsParameters(member) || member.kind === "function";
      const alone = members.length > 1 ? members.filter((member) => !needsParameters(member)) : [];
      return [
        { edit: editOf(dissolved(needsParameters)), variant: "all" },
        ...(parameters.length > 0 ? [{ edit: editOf(dissolved(staysTemplate)), variant: "templates" }] : []),
        ...alone.map((member) => ({
          edit: editOf(lifting(unit, owner, [member], () => false)),
          variant: "one",
          boost: 0.7,
        })),
      ];
    });
  },
};

/** Lets all types pass where a concept was named. */
function withoutConcept(tokens: Tokens, { from, to }: Range): Splice[] {
  const [before, after] = [tokens.at(from - 1), tokens.at(to)];
  if (after === "auto") return dropping(tokens, { from, to });
  if (before === "->") return dropping(tokens, { from: from - 1, to });
  const isParameter = /^[<,]$/.test(before) && (isName(after) || after === "..." || tokens.at(to - 1) !== ">");
  return [writing(tokens, { from, to }, isParameter ? "class" : "true")];
}

/** The operators, specialisations and outside definitions of members that are there for one class only. */
const dependantsOf = (unit: Unit, entity: Entity): Declaration[] =>
  [...new Set(entity.mentions.flatMap((name) => unit.around(name) ?? []))].filter((each) => {
    const [name = -1] = each.names;
    const isCalledByName =
      each.kind === "function" &&
      !unit.tokens.at(name).startsWith("operator") &&
      qualifierOf(unit.tokens, name) === undefined;
    return !isCalledByName && conditionsOf(unit, each).some((found) => found.includes(entity));
  });

/** A type that the file's own code only makes and hands on can be an empty class that is made from anything. */
function hollowed(unit: Unit, entity: Entity): Proposal[] {
  const { tokens } = unit;
  const { name, declarations } = entity;
  const primary = declarations.find((each) => each.kind === "alias" || (each.body && !patternOf(tokens, each)));
  if (!primary) return [];
  const text = `struct ${name} { template <class... Any> constexpr ${name}(Any &&...) {} };`;
  const others = [...declarations, ...dependantsOf(unit, entity)].filter(({ from }) => from >= primary.to);
  const edit = editOf([
    writing(tokens, { from: primary.head, to: primary.to }, text),
    ...others.flatMap((each) => dropping(tokens, each)),
  ]);
  // An alias grows by this, and pays with what it no longer names.
  return [{ edit, variant: "hollow", frees: 1 }];
}

/** `struct a {…}; a b; f(a::c);` → `int b; f(0);`: a class goes, and each place that named it is mended. */
export const replaceClasses: Pass = {
  name: "replace-classes",
  on: "root",
  chance: 0.4,
  effect: "bypassed",
  offers: (_, draft) => {
    const unit = unitOf(draft);
    const { tokens, entities } = unit;
    const isValue = (name: number): boolean =>
      entities.at(name).some(({ declarations }) => /^(?:variable|function|enum)$/.test(declarations[0]?.kind ?? ""));
    const mended = (name: number, textOf: (name: number) => string | undefined): Splice[] => {
      const range = wholeSpellingOf(tokens, name);
      const owner = unit.around(name);
      const bases = owner ? basesOf(tokens, owner) : [];
      const position = bases.findIndex(({ from }) => from === range.from);
      const text = textOf(name);
      if (owner?.kind === "import") return dropping(tokens, owner);
      if (tokens.concepts.has(tokens.at(name))) return withoutConcept(tokens, range);
      if (owner && position >= 0 && text === undefined) {
        const list = { from: owner.colon as number, to: owner.body as number };
        return bases.length === 1
          ? dropping(tokens, list)
          : droppingItems(tokens, tokens.split({ ...list, from: list.from + 1 }), (index) => index === position);
      }
      const last = tokens.outer(range).findLast((index) => isName(tokens.at(index))) ?? name;
      if (!isValue(last)) return [writing(tokens, range, text ?? "int")];
      return [
        writing(tokens, tokens.opens(range.to, "(") ? { ...range, to: tokens.after(range.to) } : range, text ?? "1"),
      ];
    };
    const replacements = (entity: Entity): Proposal[] => {
      const mentions = mentionsOutside(entity);
      const gone = [...entity.declarations, ...dependantsOf(unit, entity)].flatMap((each) => dropping(tokens, each));
      const by = (variant: string, textOf: (name: number) => string | undefined): Proposal => ({
        edit: editOf([...gone, ...mentions.flatMap((name) => mended(name, textOf))]),
        variant,
      });
      const hasArguments = mentions.every((name) => argumentTexts(tokens, name).length > 0);
      const isPointer = entity.declarations.some(({ members }) =>
        members.some((each) => /->$/.test(nameOf(tokens, each))),
      );
      if (mentions.length === 0) return [];
      return [
        ...(hasArguments && isPointer ? [by("pointer", (name) => `${argumentTexts(tokens, name)[0]} *`)] : []),
        by("int", () => undefined),
        ...(hasArguments ? [{ ...by("argument", (name) => argumentTexts(tokens, name)[0]), boost: 0.6 }] : []),
      ];
    };
    const isType = ({ declarations: [first] }: Entity): boolean =>
      first?.kind === "class" || first?.kind === "alias" || (first?.kind === "variable" && first.headers.length > 0);
    const types = entities.all.filter((entity) => isType(entity) && !entity.isMember && entity.lookups.length > 0);
    const sizeOf = ({ declarations }: Entity): number => totalLength(declarations.map((each) => tokens.span(each)));
    const isBorrowed = ({ declarations, mentions }: Entity): boolean =>
      isStandard(tokens, declarations[0]) && !isStandard(tokens, unit.around(mentions.at(-1) ?? 0));
    return [
      ...types.filter(isBorrowed).flatMap((entity) => hollowed(unit, entity)),
      ...types.map((entity) => ({
        reach: REACH_FACTOR * sizeOf(entity) + weightOf(draft, entity.declarations[0]),
        offers: () => replacements(entity),
      })),
    ];
  },
};

/** What a class retains is taken to be at most a few times its own size. */
const REACH_FACTOR = 4;
