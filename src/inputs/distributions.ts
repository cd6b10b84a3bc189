// The Python distributions that are installed in some folders.
import * as fs from "node:fs";
import { join } from "node:path";
import { ifPossible, namesIn } from "./paths.js";

export interface Distribution {
  readonly name: string;
  readonly version: string;
  /** The names by which its modules are imported. */
  readonly modules: readonly string[];
}

const RECORD_FOLDER = /\.(?:dist|egg)-info$/;

function distributionAt(folder: string): Distribution[] {
  const read = (name: string): string => ifPossible(() => fs.readFileSync(join(folder, name), "utf8")) ?? "";
  const metadata = read("METADATA") || read("PKG-INFO");
  const [name, version] = ["Name", "Version"].map((field) => new RegExp(`^${field}: *(\\S+)`, "m").exec(metadata)?.[1]);
  if (name === undefined || version === undefined) return [];
  const modules = (read("top_level.txt") || read("RECORD")).match(/^\w+(?=$|\/|\.py,)/gm) ?? [
    name.replaceAll("-", "_"),
  ];
  return [{ name, version, modules: [...new Set(modules)] }];
}

export const distributionsIn = (folders: readonly string[]): Distribution[] =>
  folders.flatMap((folder) =>
    (ifPossible(() => namesIn(folder)) ?? [])
      .filter((name) => RECORD_FOLDER.test(name))
      .flatMap((name) => distributionAt(join(folder, name))),
  );
