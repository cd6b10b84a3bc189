// Firefox obeys whoever connects first. Where it can have no network of its own, it is safe only while its user is alone.
import { execa } from "execa";
import { EXIT, UserError } from "../../../report/errors.js";
import { HAS_PROCESS_TABLE, processOwners } from "../../process/process-table.js";

/** The accounts below the first, and those between the next two, belong to the system. So does macOS's nobody, at the top. */
const ACCOUNTS = {
  first: process.platform === "darwin" ? 501 : 1000,
  reserved: [60_000, 65_535],
  last: 2 ** 31,
} as const;

const isPerson = (uid: number): boolean =>
  uid >= ACCOUNTS.first && uid < ACCOUNTS.last && (uid < ACCOUNTS.reserved[0] || uid > ACCOUNTS.reserved[1]);

/** Nothing where the system hides other users' processes. */
async function activeUsers(): Promise<number[] | undefined> {
  if (HAS_PROCESS_TABLE) return processOwners();
  const { stdout, failed } = await execa("ps", ["-A", "-o", "uid="], { reject: false, lines: true });
  return failed ? undefined : stdout.map(Number);
}

export async function refuseInCompany(): Promise<void> {
  const users = await activeUsers();
  const other = users?.find((uid) => isPerson(uid) && uid !== process.geteuid?.());
  if (users && other === undefined) return;
  const who = users ? `the user ${other} has a process on this machine, and` : "another user of this machine";
  throw new UserError(
    `Firefox can have no network of its own here, so it is not started: ${who} could take it over.\n` +
      "Use Chromium, or run Coppice in a container or on a machine of your own.",
    EXIT.cannotGoOn,
  );
}
