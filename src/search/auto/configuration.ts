// The files that configure a project's tools are reduced last, and with more care than its code.
import { posix } from "node:path";
import type { Registry } from "../../passes/definition.js";
import type { Effect } from "../../passes/pass.js";
import type { Draft } from "../../syntax/draft.js";
import type { Edit } from "../../text/edit.js";

const WHOLE_SETTINGS: readonly Effect[] = ["pruned", "rewritten"];

function isConfiguration(path: string, { settings }: Draft, registry: Registry): boolean {
  if (settings.configurationFiles?.includes(path)) return true;
  const name = posix.basename(path);
  return registry.some((language) => settings.languages.has(language.name) && language.configuration?.test(name));
}

export const configurationOf = (draft: Draft, registry: Registry): string[] =>
  draft.sources.map(({ path }) => path).filter((path) => isConfiguration(path, draft, registry));

/** Whether an edit cuts into a setting, where those are to stay whole. */
export const manglesSettings = (edit: Edit, effect: Effect, draft: Draft, registry: Registry): boolean =>
  draft.settings.keepsSettingsWhole === true &&
  !WHOLE_SETTINGS.includes(effect) &&
  edit.every(({ start }) => isConfiguration(draft.sourceAt(start).path, draft, registry));
