// The text that steps type by pressing one key after another.
import { type Key, type Step, StepType } from "@puppeteer/replay";
import { callOf, testStep } from "./playwright/steps.js";

/** Steps in a row that type one text. */
export interface Keying {
  readonly steps: readonly Step[];
  readonly value: string;
  /** The field's, if the steps name it. */
  readonly selector: string | undefined;
}

interface Stroke {
  readonly key: string;
  readonly motion: string;
}

/** While one of these is held, a key is a command. */
const COMMAND_KEY = /^(?:Control|Meta|ControlOrMeta)(?:Left|Right)?$/;
const SHIFT = /^Shift(?:Left|Right)?$/;
const SILENT_KEY = /^(?:Shift|Alt)(?:Left|Right)?$|^(?:AltGraph|CapsLock|Backspace)$/;

function strokeOf(step: Step): Stroke | undefined {
  if (step.type === StepType.KeyDown) return { key: step.key, motion: "down" };
  if (step.type === StepType.KeyUp) return { key: step.key, motion: "up" };
  const { method = "", args = [] } = callOf(step) ?? {};
  const motion = /^(?:keyboard\.)?(press|down|up)$/.exec(method)?.[1];
  return motion === undefined ? undefined : { key: String(args[0]), motion };
}

/** A key goes by its character or by its code, as in `KeyA`. */
function characterOf(key: string, isShifted: boolean): string | undefined {
  const [, shift, letter, other] = /^(Shift\+)?(?:Key([A-Z])|(?:Digit|Numpad)?(.)|Space)$/u.exec(key) ?? [];
  if (letter) return isShifted || shift ? letter : letter.toLowerCase();
  return other ?? (key.endsWith("Space") ? " " : undefined);
}

export function keyingsIn(steps: readonly Step[]): Keying[] {
  const keyings: Keying[] = [];
  const held = new Set<string>();
  const isHeld = (kind: RegExp): boolean => [...held].some((key) => kind.test(key));
  let isOpen = false;
  for (const step of steps) {
    const { method, selector } = callOf(step) ?? {};
    if (method === "waitForTimeout") continue;
    const { key = "", motion } = strokeOf(step) ?? {};
    if (motion === "down") held.add(key);
    else held.delete(key);
    const character = characterOf(key, isHeld(SHIFT));
    const goesOn = isOpen && keyings.at(-1)?.selector === selector;
    isOpen = !isHeld(COMMAND_KEY) && (character !== undefined || SILENT_KEY.test(key));
    if (!isOpen) continue;
    const { steps: earlier = [], value = "" } = (goesOn && keyings.pop()) || {};
    const typed = key === "Backspace" ? value.slice(0, -1) : value + (character ?? "");
    keyings.push({ steps: [...earlier, step], value: motion === "up" ? value : typed, selector });
  }
  return keyings.filter(({ value }) => value !== "");
}

/** One step that types a text in the place of a keying. A Recorder file has none, so there the text stands as one key. */
export const stepFor = ({ steps: [first], selector }: Keying, value: string): Step =>
  first?.type === StepType.CustomStep
    ? testStep("playwright call", { selector, method: selector ? "pressSequentially" : "keyboard.type", value })
    : { ...first, type: StepType.KeyDown, key: value as Key };

/** The steps of a Recorder file that press each key of a text, like one that `stepFor` has made. */
export const strokesOf = (like: Step, text: string): Step[] =>
  Array.from(text).flatMap((key) => [StepType.KeyDown, StepType.KeyUp].map((type) => ({ ...like, type, key }) as Step));
