// The candidate as a layer over the user's own folders. Its cost follows the candidate, whatever lies under it.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { statOf } from "../../../inputs/paths.js";
import { onDisk } from "../../../text/file-names.js";
import { makeFolderLike, writeFile } from "../copying.js";
import { remove } from "../remove.js";
import type { Scratch } from "../scratch.js";
import { type Confinement, type View, WHITEOUT } from "../view/view.js";
import { type Candidate, Contents, type Lend } from "./place.js";

class Layer {
  readonly #contents: Contents;

  constructor(
    private readonly memory: string,
    readonly name: string,
    hidden: readonly string[],
  ) {
    this.#contents = new Contents(hidden);
  }

  #cleared(path: string): string {
    const root = join(this.memory, this.name);
    makeFolderLike(root, dirname(path));
    remove(onDisk(root + path));
    return root + path;
  }

  hold(candidate: Candidate): void {
    const { toWrite, toHide, toRestore } = this.#contents.moveTo(candidate);
    for (const path of toRestore) this.#cleared(path);
    for (const path of toHide) {
      const place = this.#cleared(path);
      // In a folder that only the layer has, a whiteout would be listed.
      if (statOf(dirname(path))) fs.linkSync(join(this.memory, WHITEOUT), onDisk(place));
    }
    for (const file of toWrite) writeFile(this.#cleared(file.path), file);
  }
}

/** Lends the view with the candidate over it. Each job has a layer of its own, which runs never change. */
export function layers(scratch: Scratch, { memory }: Confinement, view: View, hidden: readonly string[]): Lend {
  const idle: Layer[] = [];
  return async (candidate, _, use) => {
    const layer = idle.pop() ?? new Layer(memory, scratch.newName("layer"), hidden);
    layer.hold(candidate);
    try {
      return await use({ root: "", view: { ...view, candidate: layer.name } });
    } finally {
      idle.push(layer);
    }
  };
}
