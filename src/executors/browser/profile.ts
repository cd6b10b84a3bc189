// A copy of the user's browser profile, for its logins. The profile itself is only read, and may be in use.
import { cp } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { statOf } from "../../inputs/paths.js";
import { reasonOf, UserError } from "../../report/errors.js";
import type { Build } from "./find.js";

/** What holds a login in each browser. Caches and service workers stay behind, since they would answer for the server. */
const LOGINS: Readonly<Record<Build["family"], readonly string[]>> = {
  chromium: ["Cookies", "Cookies-journal", "Network", "Local Storage", "IndexedDB"],
  firefox: ["cookies.sqlite", "cookies.sqlite-wal", "storage", "storage.sqlite"],
};
/** Chromium keeps each profile in a folder of its own, and beside them this file, with the key to the cookies. */
const CHROMIUM = { profile: "Default", state: "Local State" };

export async function copyProfile(from: string, to: string, family: Build["family"]): Promise<void> {
  const isChromium = family === "chromium";
  const source = isChromium && statOf(join(from, CHROMIUM.profile)) ? join(from, CHROMIUM.profile) : from;
  const target = isChromium ? join(to, CHROMIUM.profile) : to;
  const copies = LOGINS[family].map((name) => [join(source, name), join(target, name)] as const);
  if (!copies.some(([path]) => statOf(path))) {
    const other = isChromium ? "firefox" : "chromium";
    throw new UserError(`${from} is no profile of ${family} with cookies. If it is another's, add --browser ${other}.`);
  }
  if (isChromium) copies.push([join(dirname(source), CHROMIUM.state), join(to, CHROMIUM.state)]);
  try {
    for (const [path, copy] of copies.filter(([path]) => statOf(path))) {
      await cp(path, copy, { recursive: true, dereference: true, filter: (inner) => basename(inner) !== "cache" });
    }
  } catch (error) {
    throw new UserError(`cannot read the profile ${from}: ${reasonOf(error)}`);
  }
}
