import * as fs from "node:fs";
import { ifPossible, statOf } from "../inputs/paths.js";
import { type Secret, secretsAmong, secretsInEnvironment, secretsInSettings } from "../report/find-secrets.js";
import { isSecretFile } from "../report/secrets.js";
import { onDisk } from "../text/file-names.js";
import type { Output } from "./output.js";

/** A larger file is data, and no list of settings. */
const LARGEST_SETTINGS = 2 ** 16;

/** A failure may repeat what the test has read from a secret file among the inputs, or in the current folder. */
function secretsInFiles(output: Output | undefined): Secret[] {
  const inputs = (output?.inputs ?? []).filter(isSecretFile).map((path) => output?.inPlace?.backedUp(path) ?? path);
  // What this user cannot read, the test could not repeat.
  return [...inputs, ...(ifPossible(() => fs.readdirSync(".")) ?? []).filter(isSecretFile)]
    .filter((path) => statOf(path)?.isFile() && (statOf(path)?.size ?? 0) <= LARGEST_SETTINGS)
    .flatMap((path) => secretsInSettings(ifPossible(() => fs.readFileSync(onDisk(path), "utf8")) ?? ""));
}

/** The secrets of this call, which nothing that is meant to be sent may hold. */
export const secretsOfCall = (output: Output | undefined): Secret[] => [
  ...secretsAmong(process.argv),
  ...secretsInEnvironment(process.env),
  ...secretsInFiles(output),
];
