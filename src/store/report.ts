import { secretsAmong } from "../report/find-secrets.js";
import { masked, maskFor } from "../report/mask.js";
import { reportPage } from "../report/page.js";
import type { Account } from "../report/summary.js";
import { OWNER_ALONE } from "./access.js";
import { secretsOfCall } from "./call-secrets.js";
import { moveAside, type Output, replaceFiles } from "./output.js";

/** Writes the page of `--report` without the call's secrets, and returns what it has to tell the user. */
export function saveReport(path: string, account: Account, output: Output | undefined): string[] {
  const mask = maskFor([
    ...secretsOfCall(output),
    // With `--command-from`, only this line has the command.
    ...secretsAmong(["-c", account.reproduce ?? ""]),
    ...(account.secrets ?? []).map((value) => ({ name: "", value })),
  ]);
  const page = (account.views?.page ?? reportPage)(masked(account, mask), mask);
  const notes = moveAside(path);
  replaceFiles([{ path, bytes: Buffer.from(page) }], { audience: output?.audience ?? OWNER_ALONE });
  return notes;
}
