// Finds the secrets on a command line, in the environment and in a file of settings.
import { existsSync } from "node:fs";
import { split } from "shlex";
import { looksMadeUp, namesSecret } from "./secrets.js";

export interface Secret {
  readonly value: string;
  /** What it follows. A very short value is told from other text by that alone. */
  readonly name: string;
}

/** The next word is a line for a shell, so a `NAME=` at its start is not about all the rest. */
const TAKES_LINE = /^(?:-[a-z]*c|--(?:compare|require|run|via))$/;
const TAKES_HEADER = /^(?:-H|--(?:proxy-)?header)$/;
const TAKES_LOGIN = /^(?:-[uU]|--(?:proxy-)?user)$/;
/** Shell lines are seldom nested deeper, and each level is parsed again. */
const DEEPEST = 4;

/** Each finds a name and a value anywhere in a word. */
const PAIRS = [
  /(?<![\w-])([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'&;|<>()]+))/g,
  /(?<![\w-])([\w-]+)["']?\s*:\s*(?:"([^"]*)"|'([^']*)')/g,
];
/** Each finds a value that is a secret whatever its name. */
const TELLING = [
  /(?<=:\/\/)([^\s/:@]*):([^\s/]+)@/g,
  /(?<=:\/)(\/)([\w.~-]{16,})@/g,
  /\b(Bearer|Basic) +([\w+/=.~-]{8,})/g,
  /(?<![\w-])()((?:gh[pousr]_|github_pat_|glpat-|npm_|xox[a-z]-|[sr]k[-_]|AKIA|AIza|eyJ)(?=[\w.-]*\d)[\w.-]{16,})/g,
];

/** A switch, what a shell will expand, and the name of a file are no secrets themselves. */
const isHarmless = (value: string): boolean =>
  /^(?:|[01]|true|false|yes|no|on|off|none|null|\{\}|\$\w+|\$[({].*)$/is.test(value) ||
  (/[./]/.test(value) && existsSync(value));

/** A long run of letters and digits without a word in it, under the name of a variable or of a header. */
const looksIssued = (name: string, value: string): boolean =>
  /^(?:[A-Z][A-Z\d_]*|[Xx]-[\w-]+)$/.test(name) && /^(?=.*\d)(?=.*[A-Za-z\d]{16})[\w+=.-]+$/.test(value);

/** A header's value is a scheme and its credentials, or a list of cookies. */
function partsOf(name: string, value: string): string[] {
  if (!/cookie/i.test(name) || !value.includes("=")) return [value.replace(/^(?:Bearer|Basic|Token) +/i, "")];
  return [
    value,
    ...value
      .split(";")
      .map((cookie) => cookie.replace(/^[^=]*=/, "").trim())
      .filter(looksMadeUp),
  ];
}

const named = (name = "", value = ""): Secret[] =>
  namesSecret(name) || looksIssued(name, value) ? partsOf(name, value).map((part) => ({ name, value: part })) : [];

const within = (text: string): Secret[] => [
  ...PAIRS.flatMap((pair) => [...text.matchAll(pair)].flatMap(([, name, ...values]) => named(name, values.join("")))),
  ...TELLING.flatMap((form) => Array.from(text.matchAll(form), ([, name = "", value = ""]) => ({ name, value }))),
];

function wordsOf(line: string): string[] {
  try {
    // A word ends at an operator too, unless that is quoted.
    return split(
      line.replace(/"(?:[^"\\]|\\.)*"|'[^']*'|\\.|([;&|<>()])/gs, (all, operator) => (operator ? " " : all)),
    );
  } catch {
    return line.split(/\s+/);
  }
}

/** The secrets of one word, given the word before it. */
function secretsOf(word: string, before: string, depth: number): Secret[] {
  // A pattern for a failure often speaks of a parser's tokens.
  if (before === "--match") return [];
  const [, name, value = ""] = /^([\w.:/-]+)=(.*)/s.exec(word) ?? [];
  const [, header, gap, content] = /^([\w-]+):(\s*)(.+)/s.exec(word) ?? [];
  const [, user = "", password] = /^([^:]*):(.+)/s.exec(word) ?? [];
  const isLine = TAKES_LINE.test(before);
  const inner = depth < DEEPEST && /[\s'"]/.test(word) ? secretsAmong(wordsOf(word), depth + 1) : [];
  return [
    ...inner,
    ...within(word),
    ...(/^--?[\w-]+$/.test(before) && !word.startsWith("-") ? named(before, word) : []),
    ...(gap || TAKES_HEADER.test(before) ? named(header, content) : []),
    ...(password !== undefined && TAKES_LOGIN.test(before) ? [{ name: user, value: password }] : []),
    ...(name === undefined || isLine ? [] : named(name, value)),
    ...(name === undefined || isLine || depth >= DEEPEST ? [] : secretsOf(value, name, depth + 1)),
  ];
}

/** The secrets among the words of a command, and in the shell lines among them. */
export const secretsAmong = (words: readonly string[], depth = 0): Secret[] =>
  words
    .flatMap((word, index) => secretsOf(word, words[index - 1] ?? "", depth))
    .filter(({ value }) => !isHarmless(value));

/** A test inherits these, and may print them. A plain word there, such as a session's type, is no secret. */
export const secretsInEnvironment = (variables: NodeJS.ProcessEnv): Secret[] =>
  Object.entries(variables)
    .flatMap(([name, value = ""]) => [...(namesSecret(name) ? named(name, value) : []), ...within(value)])
    .filter(({ value }) => looksMadeUp(value) && !isHarmless(value));

/** The secrets in a file such as `.env`, which has a name and a value on each line. */
export const secretsInSettings = (text: string): Secret[] =>
  text
    .split(/\r?\n/)
    .flatMap((line) => {
      const [, name, value] = /(?<![\w-])([\w-]+)(?:\s*=\s*|:\s+)([^\s"'].*?)(?:\s+#.*|\s*)$/.exec(line) ?? [];
      return [...named(name, value), ...within(line)];
    })
    .filter(({ value }) => !isHarmless(value));

/** In a program, what is assigned without quotes is an expression, as in `token = tokens[0]`. */
const ASSIGNED_EXPRESSION = /(?<= )=(?= +(?:\[|[A-Za-z_$][\w$]*(?:[.([;]| [=?&|])))/g;

/** Whether code or data has a value that is named as a secret and looks like one, or a token of a well-known form. */
export const holdsSecret = (text: string, isProgram: boolean): boolean =>
  within(isProgram ? text.replace(ASSIGNED_EXPRESSION, "") : text).some(
    ({ value }) => !isHarmless(value) && looksMadeUp(value),
  );
