import * as fs from "node:fs";
import { statOf } from "../inputs/paths.js";
import { type Secret, secretsAmong, secretsInEnvironment, secretsInSettings } from "../report/find-secrets.js";
import { masked, maskFor } from "../report/mask.js";
import { reportPage } from "../report/page.js";
import { isSecretFile } from "../report/secrets.js";
import type { Account } from "../report/summary.js";
import { onDisk } from "../text/file-names.js";
import { OWNER_ALONE } from "./access.js";
import { moveAside, type Output, replaceFiles } from "./output.js";

/** A larger file is data, and no list of settings. */
const LARGEST_SETTINGS = 2 ** 16;

function readOrNothing<Content>(read: () => Content): Content[] {
  try {
    return [read()];
  } catch {
    // What this user cannot read, the test could not repeat.
    return [];
  }
}

/** A failure may repeat what the test has read from a secret file among the inputs, or in the current folder. */
function secretsInFiles(output: Output | undefined): Secret[] {
  const inputs = (output?.inputs ?? []).filter(isSecretFile).map((path) => output?.inPlace?.backedUp(path) ?? path);
  return [
    ...inputs,
    ...readOrNothing(() => fs.readdirSync("."))
      .flat()
      .filter(isSecretFile),
  ]
    .filter((path) => statOf(path)?.isFile() && (statOf(path)?.size ?? 0) <= LARGEST_SETTINGS)
    .flatMap((path) => readOrNothing(() => fs.readFileSync(onDisk(path), "utf8")))
    .flatMap(secretsInSettings);
}

/** Writes the page of `--report` without the call's secrets, and returns what it has to tell the user. */
export function saveReport(path: string, account: Account, output: Output | undefined): string[] {
  const mask = maskFor([
    ...secretsAmong(process.argv),
    // With `--command-from`, only this line has the command.
    ...secretsAmong(["-c", account.reproduce ?? ""]),
    ...secretsInEnvironment(process.env),
    ...secretsInFiles(output),
    ...(account.secrets ?? []).map((value) => ({ name: "", value })),
  ]);
  const page = (account.views?.page ?? reportPage)(masked(account, mask), mask);
  const notes = moveAside(path);
  replaceFiles([{ path, bytes: Buffer.from(page) }], { audience: output?.audience ?? OWNER_ALONE });
  return notes;
}
