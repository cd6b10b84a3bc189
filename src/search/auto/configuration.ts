// The files that configure a project's tools are reduced after the structure of its code, and with more care.
import { posix } from "node:path";
import type { Registry } from "../../passes/definition.js";
import { type Effect, effectOf, STAGES } from "../../passes/pass.js";
import { Draft } from "../../syntax/draft.js";
import type { Turn } from "./schedule.js";
import { editIn, type State } from "./state.js";

const WHOLE_SETTINGS: readonly Effect[] = ["pruned", "rewritten"];

function isConfiguration(path: string, { settings }: Draft, registry: Registry): boolean {
  if (settings.configurationFiles?.includes(path)) return true;
  const name = posix.basename(path);
  return registry.some((language) => settings.languages.has(language.name) && language.configuration?.test(name));
}

export const configurationOf = (draft: Draft, registry: Registry): string[] =>
  draft.sources.map(({ path }) => path).filter((path) => isConfiguration(path, draft, registry));

export const holding = ({ sources, settings }: Draft, heldFiles: readonly string[]): Draft =>
  new Draft(sources, { ...settings, heldFiles });

/** A detour has few trials in which to pay, and none to spare for configuration. */
export const isHolding = ({ draft, sizeToBeat }: State): boolean =>
  sizeToBeat === undefined && Boolean(draft.settings.heldFiles?.length);

/** A setting that goes makes each failed edit worth another try, so it should go before the long shots are tried. */
export const isPastStructure = ({ rank }: Turn): boolean => STAGES.indexOf(rank.stage) > STAGES.indexOf("structure");

export const released = (state: State): State => ({ ...state, draft: holding(state.draft, []), carried: undefined });

/** Whether a move cuts into a setting, or is a long shot at one, where those are to stay whole. */
export function manglesSettings({ move, rank }: Turn, draft: Draft, registry: Registry): boolean {
  const isPlain =
    WHOLE_SETTINGS.includes(effectOf(move.pass)) &&
    !move.subject.startsWith("string") &&
    rank.stage !== "sweep" &&
    !rank.doubtful;
  if (!draft.settings.keepsSettingsWhole || isPlain) return false;
  return editIn(draft, move).every(({ start }) => isConfiguration(draft.sourceAt(start).path, draft, registry));
}
