// `node --import coppice/watch`: watches this process and those that it starts, by the settings in the environment.
import { resolve } from "node:path";
import { isMainThread } from "node:worker_threads";
import { UserError } from "../report/errors.js";
import { say } from "../report/text.js";
import { watchModules } from "./watch.js";

async function preload({ env, execArgv }: NodeJS.Process): Promise<void> {
  const { COPPICE_RULES: rules, COPPICE_INCLUDE: packages = "", COPPICE_MAX_REPORTS: limit = "100" } = env;
  if (!rules) throw new UserError("--import coppice/watch needs a rules file: set COPPICE_RULES=rules.mjs");
  if (!/^[1-9]\d*$/.test(limit)) throw new UserError("COPPICE_MAX_REPORTS must be a whole number above 0");
  // A child may start in another folder, where neither the rules nor this package would be found.
  const located = (options: string): string => options.replace(/(?<=^|[ =])coppice\/watch\b/g, () => import.meta.url);
  const inherited = located(env.NODE_OPTIONS ?? "");
  env.COPPICE_RULES = resolve(rules);
  env.NODE_OPTIONS = inherited.includes(import.meta.url) ? inherited : `${inherited} --import=${import.meta.url}`;
  process.execArgv = execArgv.map(located);
  const [include, analyses] = [packages.match(/[^\s,]+/g) ?? [], { types: true, aliases: true }];
  await watchModules(rules, {
    include,
    analyses,
    maxReports: Number(limit),
    stats: false,
    quiet: Boolean(env.COPPICE_QUIET),
  });
}

try {
  if (isMainThread) await preload(process);
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  say(`coppice: ${error.message}`);
  process.exit(error.status);
}
