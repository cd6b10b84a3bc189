// The files that configure a project's tools are reduced last, and with more care than its code.
import { posix } from "node:path";
import type { Registry } from "../../passes/definition.js";
import type { Effect } from "../../passes/pass.js";
import type { Draft } from "../../syntax/draft.js";
import type { Turn } from "./schedule.js";
import { editIn } from "./state.js";

const WHOLE_SETTINGS: readonly Effect[] = ["pruned", "rewritten"];

function isConfiguration(path: string, { settings }: Draft, registry: Registry): boolean {
  if (settings.configurationFiles?.includes(path)) return true;
  const name = posix.basename(path);
  return registry.some((language) => settings.languages.has(language.name) && language.configuration?.test(name));
}

export const configurationOf = (draft: Draft, registry: Registry): string[] =>
  draft.sources.map(({ path }) => path).filter((path) => isConfiguration(path, draft, registry));

/** Whether a move cuts into a setting, or is a long shot at one, where those are to stay whole. */
export function manglesSettings({ move, rank }: Turn, draft: Draft, registry: Registry): boolean {
  const isPlain = WHOLE_SETTINGS.includes(move.pass.effect) && rank.stage !== "sweep" && !rank.doubtful;
  if (!draft.settings.keepsSettingsWhole || isPlain) return false;
  return editIn(draft, move).every(({ start }) => isConfiguration(draft.sourceAt(start).path, draft, registry));
}
