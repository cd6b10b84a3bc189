import * as fs from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { isOwnFile, isWithin, statOf } from "../inputs/paths.js";
import { digest } from "../text/digest.js";
import type { OutputFile } from "../text/source.js";
import type { Journal } from "./journal.js";
import { type Output, replaceFiles, writing } from "./output.js";

export interface OtherCrash {
  readonly signature: string;
  readonly path: string;
}

/** Beyond this many, the signatures are varying with the input, and more would be noise. */
const MOST_OTHER_CRASHES = 20;

/** The files that a session leaves: the best result, and the other crashes that it met. */
export class Results {
  readonly otherCrashes: OtherCrash[];
  /** The size of the result on disk, once there is one. */
  size: number | undefined;
  /** The digest of each file on disk, once the output is claimed. */
  private onDisk: Map<string, string> | undefined;
  private replayed = 0;
  private hasStrayed = false;

  constructor(
    private readonly output: Output | undefined,
    private readonly home: string,
    private readonly journal: Journal,
    private readonly say: (text: string) => void,
  ) {
    this.otherCrashes = [...((journal.notes.get("other crashes") as OtherCrash[] | undefined) ?? [])];
    this.size = journal.saved.at(-1)?.size;
  }

  /** Whether the search has yet to reach the result that an earlier call left on disk. */
  get isCatchingUp(): boolean {
    return this.replayed < this.journal.saved.length;
  }

  save(hash: string, size: number, files: () => readonly OutputFile[]): void {
    const { saved } = this.journal;
    const isKnown = saved[this.replayed]?.hash === hash;
    // Another version of Coppice may search another way. The result on disk is then not this search's to replace.
    this.hasStrayed ||= !isKnown && this.isCatchingUp;
    this.replayed = isKnown ? this.replayed + 1 : saved.length;
    if (this.isCatchingUp) return;
    if (this.output) this.write(this.output, files());
    else this.journal.start();
    if (!isKnown) this.journal.add("saved", hash, size);
    this.size = size;
  }

  private claim(output: Output): Map<string, string> {
    const digests = (): Map<string, string> =>
      new Map(output.list().map((path) => [resolve(path), isOwnFile(path) ? "" : digest(fs.readFileSync(path))]));
    const isOurs =
      this.journal.isResumed &&
      !this.hasStrayed &&
      [...digests().values()].every((content) => content === "" || this.journal.notes.has(`wrote ${content}`));
    for (const note of output.claim(isOurs)) this.say(note);
    this.journal.start();
    return digests();
  }

  private write(output: Output, files: readonly OutputFile[]): void {
    const before = this.onDisk ?? this.claim(output);
    const placed = files.map((file) => ({ ...file, path: output.placeOf(file.path), content: digest(file.bytes) }));
    // Noted first, so that after a kill at any moment the journal knows every file that is Coppice's to replace.
    for (const { content } of placed) {
      if (!this.journal.notes.has(`wrote ${content}`)) this.journal.note(`wrote ${content}`, true);
    }
    replaceFiles(placed.filter(({ path, content }) => before.get(resolve(path)) !== content));
    this.onDisk = new Map(placed.map(({ path, content }) => [resolve(path), content]));
    for (const path of before.keys()) if (!this.onDisk.has(path)) writing(path, () => drop(path, resolve(output.top)));
  }

  /** Saves a crash that is not the one being kept, once for each signature. */
  saveAside(signature: string, files: readonly OutputFile[]): void {
    const known = this.otherCrashes;
    if (known.length >= MOST_OTHER_CRASHES || known.some((crash) => crash.signature === signature)) return;
    const stem = this.home.slice(0, this.home.length - extname(this.home).length).replace(/\.reduced$/, "");
    let number = 1;
    while (statOf(`${stem}.other-crashes/${number}.txt`)) number++;
    const path = `${stem}.other-crashes/${number}`;
    const note = { path: `${path}.txt`, bytes: Buffer.from(`${signature}\n`) };
    replaceFiles([note, ...files.map((file) => ({ ...file, path: join(path, file.path) }))]);
    known.push({ signature, path });
    this.journal.note("other crashes", known);
    this.say(`Met a different crash, and saved it in ${path}.`);
  }
}

/** Removes a file, and the folders under `top` that it leaves empty. */
function drop(path: string, top: string): void {
  fs.rmSync(path, { force: true });
  const isSpare = (folder: string): boolean =>
    folder !== top && isWithin(top, folder) && fs.readdirSync(folder).length === 0;
  for (let folder = dirname(path); isSpare(folder); folder = dirname(folder)) fs.rmdirSync(folder);
}
