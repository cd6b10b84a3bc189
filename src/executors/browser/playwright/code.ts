// A test's steps as the code that a user would have written.
import { createRequire } from "node:module";
import { variablesIn } from "../passwords.js";
import { type Call, type Expectation, type ExpectedText, isElementScript, isOfList, type TestStep } from "./steps.js";

/** Playwright's own timeout for an `expect`, which a test need not state. */
export const USUAL_TIMEOUT_MS = 5000;

/** Where a matcher's name is not its expression in camel case. */
const MATCHERS: Readonly<Record<string, string>> = {
  "to.be.detached": "toBeAttached",
  "to.be.readonly": "toBeEditable",
  "to.have.attribute.value": "toHaveAttribute",
  "to.have.css": "toHaveCSS",
  "to.have.property": "toHaveJSProperty",
  "to.have.url": "toHaveURL",
  "to.match.aria": "toMatchAriaSnapshot",
};
/** These are the opposite of the matcher that they have. */
const OPPOSITE = /^to\.be\.(?:detached|readonly)$/;

/** A string as code. A password's placeholder becomes the variable that holds it. */
export function typed(value: string): string {
  const [variable] = variablesIn(value);
  return variable ? `process.env.${variable}` : JSON.stringify(value);
}

export function literalOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literalOf).join(", ")}]`;
  if (!(value instanceof Object)) return JSON.stringify(value) ?? "undefined";
  const given = Object.entries(value).filter(([, own]) => own !== undefined);
  const fields = given.map(([key, own]) => `${/^[a-z]\w*$/i.test(key) ? key : JSON.stringify(key)}: ${literalOf(own)}`);
  return fields.length === 0 ? "{}" : `{ ${fields.join(", ")} }`;
}

/** Playwright takes a moment to load, and only a trace needs it. */
function subjectOf(selector: string | undefined): string {
  if (selector === undefined) return "page";
  const { iso } = createRequire(import.meta.url)("playwright-core/lib/coreBundle");
  const locator: string = iso.asLocator("javascript", selector);
  // It gives back a selector that it cannot read.
  return `page.${locator === selector ? `locator(${JSON.stringify(selector)})` : locator}`;
}

function callCode(call: Call): string {
  const { selector, method, value, args = [] } = call;
  const given = isElementScript(call) ? [`new Function("element", ${literalOf(args[0])})`] : args.map(literalOf);
  return `${subjectOf(selector)}.${method}(${[...(value === undefined ? [] : [typed(value)]), ...given].join(", ")})`;
}

const textCode = ({ string, regexSource = "", regexFlags }: ExpectedText): string =>
  string === undefined ? String(new RegExp(regexSource, regexFlags)) : typed(string);

function matcherOf({ expression, expectedText }: Expectation): string {
  if (expression === "to.have.text" && expectedText?.[0]?.matchSubstring) return "toContainText";
  const words = expression.replace(/\.array$/, "");
  return MATCHERS[words] ?? words.replace(/\.(.)/g, (_, letter: string) => letter.toUpperCase());
}

function argumentsOf(expectation: Expectation): string[] {
  const { expression, expressionArg, expectedText, expectedNumber, expectedValue, useInnerText, timeout } = expectation;
  const texts = expectedText?.map(textCode) ?? [];
  const hasValue = expression === "to.have.property" || expression === "to.match.aria";
  const options = literalOf({
    ...(expression === "to.be.checked" && (expectedValue as object)),
    ratio: expression === "to.be.in.viewport" ? expectedNumber : undefined,
    ignoreCase: expectedText?.[0]?.ignoreCase || undefined,
    useInnerText: useInnerText || undefined,
    timeout: timeout === USUAL_TIMEOUT_MS ? undefined : timeout,
  });
  return [
    ...(expressionArg === undefined ? [] : [literalOf(expressionArg)]),
    ...(isOfList(expression) ? [`[${texts.join(", ")}]`] : texts),
    ...(expression === "to.have.count" ? [literalOf(expectedNumber)] : hasValue ? [literalOf(expectedValue)] : []),
    ...(options === "{}" ? [] : [options]),
  ];
}

export function expectCode(expectation: Expectation): string {
  const not = Boolean(expectation.isNot) !== OPPOSITE.test(expectation.expression) ? ".not" : "";
  return `expect(${subjectOf(expectation.selector)})${not}.${matcherOf(expectation)}(${argumentsOf(expectation).join(", ")})`;
}

export function testStepCode({ name, parameters }: TestStep): string {
  if (name === "playwright use") return `test.use(${literalOf(parameters)})`;
  return name === "playwright call" ? callCode(parameters) : expectCode(parameters);
}
