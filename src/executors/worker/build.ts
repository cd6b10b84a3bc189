// Tells one build of Coppice from another, which the package's version alone does not.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { digest } from "../../text/digest.js";

/** All of the code counts, since a list of what a worker runs would fall behind. */
const CODE_FOLDERS = ["dist/src", "dist/grammars"];
/** This many characters tell builds apart, and can still be compared by eye. */
const SHOWN_LENGTH = 10;

function codeDigest(top: string): string {
  const paths = CODE_FOLDERS.flatMap((folder) =>
    readdirSync(join(top, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  const code = paths.filter((path) => path.endsWith(".js")).sort();
  return digest(...code.flatMap((path) => [path, readFileSync(join(top, path))]));
}

let known: string | undefined;

/** The version and a digest of the code, as in `0.1.0+Zk3v9QxT2a`. Only a call that has workers pays for reading it. */
export function buildVersion(): string {
  const require = createRequire(import.meta.url);
  known ??= `${require("#package").version}+${codeDigest(dirname(require.resolve("#package"))).slice(0, SHOWN_LENGTH)}`;
  return known;
}
