import * as fs from "node:fs";
import { dirname } from "node:path";
import { onDisk } from "../../../text/file-names.js";
import { writeFile } from "../copying.js";
import { remove } from "../remove.js";
import type { Scratch } from "../scratch.js";
import type { View } from "../view/view.js";
import type { Lend } from "./place.js";

/** Gives each run of a script a new folder, which holds the candidate and the folder `top` in which that lies. */
export const freshFolders =
  (scratch: Scratch, view: View | undefined, top: string): Lend =>
  async ({ files }, _, use) => {
    const root = scratch.newPath("run");
    try {
      for (const folder of new Set([top, ...files.map(({ path }) => dirname(path))]))
        fs.mkdirSync(onDisk(root + folder), { recursive: true });
      for (const file of files) writeFile(root + file.path, file);
      return await use({ root, view, own: [root] });
    } finally {
      remove(root);
    }
  };
