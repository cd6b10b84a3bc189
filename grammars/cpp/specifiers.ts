// Drops the words that C++ lets a declaration do without, all of a kind at once.
import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { editOf, type Splice } from "../../src/text/edit.js";
import { outermost, type Span, totalLength } from "../../src/text/spans.js";
import { afterConstraint, type Declaration } from "./declarations.js";
import { attributeAt } from "./disguise.js";
import { dropping, writing } from "./edits.js";
import { parametersOf, takesType } from "./forms.js";
import { isName, type Range, single, type Tokens, TYPE_KEYWORDS } from "./tokens.js";
import { type Unit, unitOf } from "./unit.js";

const withBrackets = (tokens: Tokens, index: number): Range =>
  tokens.opens(index + 1, "(") ? { from: index, to: tokens.after(index + 1) } : single(index);

/** Whether a token comes after the parameters of a function, or after what may follow them. */
const trailsParameters = (tokens: Tokens, index: number): boolean =>
  /^(?:\)|const|volatile|&&?|mutable)$/.test(tokens.at(index - 1));

/** The kind of the specifier that starts at a token, and its tokens. */
function specifierAt(unit: Unit, index: number): readonly [kind: string, range: Range] | undefined {
  const { tokens } = unit;
  const [word, before, after] = [tokens.at(index), tokens.at(index - 1), tokens.at(index + 1)];
  switch (word) {
    case "noexcept":
    case "throw":
      return trailsParameters(tokens, index) &&
        (word === "noexcept" || (after === "(" && tokens.at(index + 2) === ")")) &&
        before !== "&&"
        ? ["noexcept", withBrackets(tokens, index)]
        : undefined;
    case "requires":
      return before === ">" || (trailsParameters(tokens, index) && before !== "&&") || before === "noexcept"
        ? ["requires", { from: index, to: afterConstraint(tokens, index + 1) }]
        : undefined;
    case "static_assert":
      return ["static_assert", { from: index, to: tokens.after(index + 1) + 1 }];
    case "explicit":
      return ["inline", withBrackets(tokens, index)];
    case "inline":
    case "final":
    case "override":
      return after === "namespace" ? undefined : ["inline", single(index)];
    case "constexpr":
      return before !== "if" && unit.around(index)?.kind === "function" ? ["constexpr", single(index)] : undefined;
    case "const":
    case "volatile":
      return ["const", single(index)];
    case "&":
    case "&&":
      return (isName(before) || before === ">" || TYPE_KEYWORDS.has(before)) &&
        /^[,)]$|^\.\.\.$/.test(isName(after) ? tokens.at(index + 2) : after)
        ? ["reference", single(index)]
        : undefined;
    default: {
      const attribute = attributeAt(tokens, index);
      return attribute && ["attribute", attribute];
    }
  }
}

/** These change what a program means more often than the others do. */
const DOUBTFUL: Readonly<Record<string, number>> = { const: 0.6, reference: 0.5, constexpr: 0.8, requires: 0.8 };

/** `inline int f(const a &) noexcept;` → `inline int f(const a &);`, and likewise attributes, `requires`, `constexpr` and more. */
export const dropSpecifiers: Pass = {
  name: "drop-specifiers",
  on: "root",
  chance: 0.85,
  effect: "pruned",
  offers: (_, draft) => {
    const unit = unitOf(draft);
    const { tokens } = unit;
    const byKind = new Map<string, (Span & Range)[]>();
    for (let index = 0; index < tokens.words.length; index++) {
      const [kind, range] = specifierAt(unit, index) ?? [];
      if (!kind || !range) continue;
      const part = { ...tokens.span(range), from: range.from, to: range.to };
      byKind.get(kind)?.push(part) ?? byKind.set(kind, [part]);
    }
    return [...byKind].flatMap(([variant, parts]) =>
      choiceOf(outermost(parts), (chosen) => editOf(chosen.flatMap((part) => dropping(tokens, part))), {
        variant,
        boost: DOUBTFUL[variant],
      }),
    );
  },
};

export function opened(tokens: Tokens, { head, colon, body = head, members }: Declaration): Splice[] {
  const access = tokens.filter({ from: colon ?? body, to: body }, (word) =>
    /^(?:public|protected|private)$/.test(word),
  );
  const needless = [
    ...access.map(single),
    ...members.filter(
      ({ kind, head: first }) => kind === "label" || (kind === "other" && tokens.at(first) === "friend"),
    ),
  ];
  const key = tokens.find({ from: head, to: body }, "class");
  if (needless.length === 0) return [];
  return [
    ...(key === undefined ? [] : [writing(tokens, single(key), "struct")]),
    ...needless.flatMap((range) => dropping(tokens, range)),
  ];
}

/** A label spoils every cut of members that takes it along, so the share of a class that it holds up is counted. */
const HELD_UP_SHARE = 0.1;

/** `class a : public b { public: int c; };` → `struct a : b { int c; };` */
export const openClasses: Pass = {
  name: "open-classes",
  on: "root",
  chance: 0.9,
  isUrgent: true,
  offers: (_, draft) => {
    const { tokens, declarations } = unitOf(draft);
    const closed = declarations.filter((each) => each.kind === "class" && opened(tokens, each).length > 0);
    const parts = closed.map((declaration) => ({ ...tokens.span(single(declaration.head)), declaration }));
    const combine = (chosen: typeof parts): Splice[] => [
      ...editOf(chosen.flatMap(({ declaration }) => opened(tokens, declaration))),
    ];
    const frees = HELD_UP_SHARE * totalLength(closed.map((each) => tokens.span(each)));
    return closed.length === 0
      ? []
      : [{ edit: combine(parts), frees }, ...choiceOf(parts, (chosen) => combine([...chosen]))];
  },
};

/** `template <typename T>` → `template <class T>` */
export const shortenKeywords: Pass = {
  name: "shorten-keywords",
  on: "root",
  chance: 0.95,
  effect: "respelled",
  stage: "polish",
  offers: (_, draft) => {
    const { tokens } = unitOf(draft);
    const headers = tokens.filter(
      tokens.all,
      (word, index) => word === "<" && ["template", "]"].includes(tokens.at(index - 1)),
    );
    const keywords = headers
      .flatMap((header) => parametersOf(tokens, header))
      .filter((parameter) => takesType(tokens, parameter) && tokens.at(parameter.from) === "typename");
    return choiceOf(outermost(keywords.map(({ from }) => writing(tokens, single(from), "class"))), editOf);
  },
};
