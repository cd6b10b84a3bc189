// Only the browser gets the passwords that steps type. The search, and so all that is written, has placeholders.
import { type Selector, type Step, StepType, type UserFlow } from "@puppeteer/replay";
import type { Recorded } from "../../executors/browser/exchanges.js";
import { keyingsIn, stepFor, strokesOf } from "../../executors/browser/keys.js";
import { PLACEHOLDER, passwordMask, placeholderOf, variablesIn } from "../../executors/browser/passwords.js";
import { callOf } from "../../executors/browser/playwright/steps.js";
import type { Scene, Visit, VisitReport } from "../../executors/browser/scene.js";
import { UserError } from "../../report/errors.js";
import { asFormValue, maskedThroughout, spellingsOf } from "../../report/secrets.js";

/** What stands for a password in a failure's message. */
export const A_PASSWORD = "<password>";

/** The keys under which a step has what is typed, or what a field is expected to hold. */
const TYPED = /^(?:value|string)$/;

interface Typing {
  /** The place of the step, or of the first of those that press its keys. */
  readonly at: number;
  readonly value: string;
  readonly selectors: readonly Selector[];
}

/** What a recording types, other than placeholders. */
function typingsIn(recording: UserFlow | undefined): Typing[] {
  const steps = recording?.steps ?? [];
  const keyings = new Map(keyingsIn(steps).map((keying) => [keying.steps[0], keying]));
  return steps.flatMap((step, at) => {
    const own = keyings.get(step) ?? callOf(step);
    const { value, selectors } =
      step.type === StepType.Change ? step : { value: own?.value, selectors: [own?.selector ?? ""] };
    return value && variablesIn(value).length === 0 ? [{ at, value, selectors }] : [];
  });
}

/** Only the last name in a selector is the field's own. That of a form around it says nothing. */
const namesPassword = (selector: string): boolean =>
  !selector.startsWith("text/") &&
  /passw|passphrase|passcode|\bpwd\b/i.test(selector.split(/ *> *| (?=[#.])|\/(?=\w+\[|\w+$)/).at(-1) ?? "");

/** What a recording types into fields that go by a password's name. */
export const namedPasswords = (recording: UserFlow | undefined): string[] =>
  typingsIn(recording)
    .filter(({ selectors }) => selectors.some((parts) => namesPassword([parts].flat().at(-1) ?? "")))
    .map(({ value }) => value);

function fromEnvironment(variable: string): string {
  const password = process.env[variable];
  if (password === undefined) throw new UserError(`the steps type a password. Give it in the variable ${variable}.`);
  return password;
}

/** A step without the password: in what it types, in an address, and in a selector that finds a field by its text. */
function without(password: string, placeholder: string, step: Step): Step {
  const spellings = spellingsOf(password);
  const isQuoting = (selector: unknown): boolean => [selector].flat().includes(`text/${password}`);
  return JSON.parse(JSON.stringify(step), (key, value) => {
    if (TYPED.test(key) && value === password) return placeholder;
    if (key === "selectors" && !value.every(isQuoting)) return value.filter((each: unknown) => !isQuoting(each));
    if (key !== "url" && key !== "target") return value;
    return value.replace(/(?<==)[^&#]+/g, (given: string) => (spellings.includes(given) ? placeholder : given));
  });
}

/** The steps, with one that types the placeholder wherever they press the password's keys. */
function withoutKeys(password: string, placeholder: string, steps: readonly Step[]): Step[] {
  const keyings = keyingsIn(steps).filter(({ value }) => value === password);
  return steps.flatMap((step) => {
    const keying = keyings.find((each) => each.steps.includes(step));
    return keying ? (step === keying.steps[0] ? stepFor(keying, placeholder) : []) : step;
  });
}

export class Passwords {
  /** Each password, by its placeholder. */
  private readonly hidden = new Map<string, string>();
  private readonly known: Set<string>;

  constructor(private readonly recording: UserFlow | undefined) {
    for (const variable of variablesIn(JSON.stringify(recording ?? {}))) {
      this.hidden.set(`\${${variable}}`, fromEnvironment(variable));
    }
    this.known = new Set([...this.hidden.values(), ...namedPasswords(recording)]);
  }

  get values(): string[] {
    return [...this.known];
  }

  /** The places of the steps that are known by now to type a password. A journal may keep them. */
  get steps(): number[] {
    return typingsIn(this.recording).flatMap(({ at, value }) => (this.known.has(value) ? at : []));
  }

  /** Gives a placeholder to what the steps at these places type. */
  assign(places: readonly number[]): void {
    for (const { value } of typingsIn(this.recording).filter(({ at }) => places.includes(at))) {
      let number = 1;
      while ((this.hidden.get(placeholderOf(number)) ?? value) !== value) number++;
      this.hidden.set(placeholderOf(number), value);
      this.known.add(value);
    }
  }

  /** The scene with placeholders. */
  hide(scene: Scene): Scene {
    if (!scene.recording) return scene;
    const steps = [...this.hidden].reduce(
      (done, [placeholder, password]) =>
        withoutKeys(password, placeholder, done).map((step) => without(password, placeholder, step)),
      scene.recording.steps,
    );
    return { ...scene, recording: { ...scene.recording, steps } };
  }

  private revealed(recording: UserFlow): UserFlow {
    const reveal = (key: string, text: string): string =>
      text.replace(PLACEHOLDER, (placeholder) => {
        const password = this.hidden.get(placeholder) ?? placeholder;
        return TYPED.test(key) ? password : asFormValue(password);
      });
    const steps = recording.steps.flatMap((step) => {
      const password = step.type === StepType.KeyDown ? this.hidden.get(step.key) : undefined;
      return password === undefined ? step : strokesOf(step, password);
    });
    return JSON.parse(JSON.stringify({ ...recording, steps }), (key, value) =>
      typeof value === "string" ? reveal(key, value) : value,
    );
  }

  /** A page may repeat a password in a message, its markup, a value or a request, and a server in its answer. */
  private masked({ failures, obstacle, recorded, rival, ...rest }: VisitReport): VisitReport {
    const blank = passwordMask(this.values);
    // A capture repeats the blanked password where its server repeated the real one, and the failure is the same.
    const name = passwordMask([...this.values, ...this.values.map(blank)], () => A_PASSWORD);
    const unquoted = (text: string): string =>
      this.values.reduce(
        (done, password) =>
          done
            .replaceAll(`Type ${JSON.stringify(password)}`, `Type ${A_PASSWORD}`)
            .replaceAll(`(${JSON.stringify(password)}`, `(${A_PASSWORD}`),
        text,
      );
    return {
      ...maskedThroughout(rest, blank),
      failures: failures.map((failure) => ({
        ...failure,
        message: name(failure.message),
        stack: failure.stack && blank(failure.stack),
      })),
      obstacle: obstacle && name(unquoted(obstacle)),
      recorded: recorded.map((response) => withoutPasswords(response, this.values)),
      rival: rival && this.masked(rival),
    };
  }

  /** Visits that type the passwords, and tell nothing of them. The first also finds those that no name gives away. */
  around(visit: Visit): Visit {
    return async (request, signal) => {
      const { scene, options } = request;
      const recording = scene.recording && this.hidden.size > 0 ? this.revealed(scene.recording) : scene.recording;
      const told = { scene: { ...scene, recording }, options: { ...options, passwords: this.values } };
      const report = await visit({ ...request, ...told }, signal);
      for (const password of report.passwords) if (this.isTyped(password)) this.known.add(password);
      return this.known.size > 0 ? this.masked(report) : report;
    };
  }

  private isTyped(text: string): boolean {
    return typingsIn(this.recording).some(({ value }) => value === text);
  }
}

/** A response in which a server no longer repeats a password. */
export function withoutPasswords({ body, ...head }: Recorded, passwords: readonly string[]): Recorded {
  const blank = passwordMask(passwords);
  return { ...maskedThroughout(head, blank), body: btoa(blank(atob(body))) };
}
