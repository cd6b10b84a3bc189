import * as fs from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import type { ResultStore } from "../engine/trail.js";
import { isOwnFile, isWithin, namesIn, statOf } from "../inputs/paths.js";
import { digest } from "../text/digest.js";
import { onDisk } from "../text/file-names.js";
import type { OutputFile } from "../text/source.js";
import { OWNER_ALONE } from "./access.js";
import { Edits } from "./edits.js";
import type { Journal } from "./journal.js";
import { type Contents, contentAt, contentsOf, type Output, replaceFiles, writing } from "./output.js";

export interface OtherCrash {
  readonly signature: string;
  readonly path: string;
}

/** The result that a search began anew from. The one on disk moves on, so the journal keeps a copy. */
interface Start {
  readonly files: readonly (readonly [path: string, base64: string])[];
  /** How many results had been saved before it. */
  readonly saved: number;
}

/** A file of the result, with its place on disk as its path. */
interface Placed extends OutputFile {
  readonly content: string;
}

const START = "start";

/**
 * A replay works through each result that was saved, and each run costs it as much as so many more bytes. The most is
 * about two seconds of work.
 */
const REPLAY = { perRun: 2000, most: 1_000_000 };

/** A result of more files is not looked at after every run. */
const MOST_WATCHED = 300;

/** Beyond this many, the signatures are varying with the input, and more would be noise. */
const MOST_OTHER_CRASHES = 20;

/** Where the other crashes go, for the result at `home`. */
export const otherCrashesFolder = (home: string): string =>
  `${home.slice(0, home.length - extname(home).length).replace(/\.reduced$/, "")}.other-crashes`;

/** The files that a session leaves: the best result, and the other crashes that it met. */
export class Results implements ResultStore {
  readonly otherCrashes: OtherCrash[];
  /** The size of the result on disk, once there is one. */
  size: number | undefined;
  /** The digest of each file on disk, once the output is claimed. */
  private onDisk: Contents | undefined;
  private latest: readonly Placed[] | undefined;
  private readonly dropped = new Set<string>();
  private readonly edits: Edits | undefined;
  private replayed = 0;
  /** How many results this call has added to the journal. */
  private added = 0;
  /** The result on disk is not this search's to replace. */
  private isForeign = false;
  /** Where an earlier call began anew, until this one has got there too. */
  private noted: Start | undefined;

  constructor(
    private readonly output: Output | undefined,
    private readonly home: string,
    private readonly journal: Journal,
    private readonly say: (text: string) => void,
  ) {
    this.otherCrashes = [...((journal.notes.get("other crashes") as OtherCrash[] | undefined) ?? [])];
    this.noted = journal.notes.get(START) as Start | undefined;
    this.size = journal.saved.at(-1)?.size;
    const isKnown = (path: string, content: string | undefined): boolean =>
      isOwnFile(path) || content === this.onDisk?.get(resolve(path)) || this.isOurs(content);
    this.edits = output && new Edits(output, isKnown, say);
  }

  get isCatchingUp(): boolean {
    return this.replayed < this.journal.saved.length;
  }

  get isFarBehind(): boolean {
    const { curve, earlierRuns } = this.journal;
    const [first, ...later] = curve.slice(this.noted?.saved ?? 0);
    if (!first || later.length === 0) return false;
    return later.reduce((work, [, size]) => work + size, REPLAY.perRun * (earlierRuns - first[0])) > REPLAY.most;
  }

  get start(): readonly OutputFile[] | undefined {
    return this.noted?.files.map(([path, base64]) => ({ path, bytes: Buffer.from(base64, "base64") }));
  }

  save(hash: string, size: number, files: () => readonly OutputFile[]): void {
    const isKnown = this.journal.saved[this.replayed]?.hash === hash;
    if (isKnown) this.replayed++;
    if (this.isCatchingUp) return;
    if (this.output) this.write(this.output, files());
    else this.journal.start();
    if (!isKnown) this.journal.add("saved", hash, size);
    this.added += Number(!isKnown);
    this.size = size;
  }

  touchUp(size: number, files: () => readonly OutputFile[]): void {
    if (this.output) this.write(this.output, files());
    this.size = size;
  }

  private isOurs(content: string | undefined): boolean {
    return this.journal.notes.has(`wrote ${content}`);
  }

  private found(paths: readonly string[]): OutputFile[] {
    const { output } = this;
    return paths.flatMap((path) =>
      output && statOf(output.placeOf(path))?.isFile()
        ? { path, bytes: fs.readFileSync(onDisk(output.placeOf(path))) }
        : [],
    );
  }

  private areOurs(files: readonly OutputFile[]): boolean {
    return files.every(({ bytes }) => this.isOurs(digest(bytes)));
  }

  earlier(paths: readonly string[]): readonly OutputFile[] | undefined {
    const files = this.found(paths);
    return files.length > 0 && this.areOurs(files) ? files : undefined;
  }

  /** This is asked after every run, so it reads no file. */
  private get hasShrunk(): boolean {
    const { latest = [] } = this;
    const isShorter = ({ path, bytes }: Placed): boolean => (statOf(path)?.size ?? 0) < bytes.length;
    return latest.length <= MOST_WATCHED && latest.some(isShorter);
  }

  edited(paths: readonly string[]): readonly OutputFile[] | undefined {
    const files = this.isCatchingUp || this.hasShrunk ? this.found(paths) : [];
    return this.areOurs(files) ? undefined : files;
  }

  skipToStart(): void {
    this.replayed = this.noted?.saved ?? 0;
    this.noted = undefined;
  }

  startAnew(from: readonly OutputFile[] | undefined): void {
    const { journal, output } = this;
    this.noted = undefined;
    this.isForeign = from === undefined;
    this.replayed = journal.saved.length;
    if (!from) return;
    // Once it has been saved as a result, an edit would no longer be known for the user's.
    if (output && this.onDisk) for (const { path } of from) this.edits?.guard(output.placeOf(path), () => {});
    const files = from.map(({ path, bytes }) => [path, Buffer.from(bytes).toString("base64")] as const);
    journal.note(START, { files, saved: this.replayed + this.added } satisfies Start);
  }

  private claim(output: Output): Contents {
    const isOurs =
      this.journal.isResumed &&
      !this.isForeign &&
      [...contentsOf(output.list()).values()].every((content) => content === undefined || this.isOurs(content));
    for (const note of output.claim(isOurs)) this.say(note);
    this.journal.start();
    return output.inPlace?.found ?? contentsOf(output.list());
  }

  private write(output: Output, files: readonly OutputFile[]): void {
    this.onDisk ??= this.claim(output);
    const before = this.onDisk;
    const placed = files.map((file) => ({ ...file, path: output.placeOf(file.path), content: digest(file.bytes) }));
    // Noted first, so that after a kill at any moment the journal knows every file that is Coppice's to replace.
    for (const { content } of placed) {
      if (!this.isOurs(content)) this.journal.note(`wrote ${content}`, true);
    }
    const after = new Map(placed.map(({ path, content }) => [resolve(path), content]));
    const changed = placed.filter(({ path, content }) => before.get(resolve(path)) !== content);
    const gone = [...before.keys()].filter((path) => !after.has(path));
    this.change(output, changed, gone);
    [this.onDisk, this.latest] = [after, placed];
    for (const path of gone) this.dropped.add(path);
  }

  private change(output: Output, changed: readonly Placed[], gone: readonly string[]): void {
    replaceFiles(changed, output, this.edits?.guard);
    for (const path of gone)
      writing(path, () => this.edits?.guard(path, () => fs.rmSync(onDisk(path), { force: true })));
    for (const folder of new Set(gone.map(dirname)))
      writing(folder, () => dropEmptyFolders(folder, resolve(output.top)));
  }

  /** Makes what is on disk the result that was tested, where a file has been edited since Coppice last wrote it. */
  settle(): void {
    const { output, latest } = this;
    if (!output || !latest) return;
    const revived = [...this.dropped].filter((path) => !this.onDisk?.has(path) && statOf(path)?.isFile());
    this.change(output, [], revived);
    const edited = latest.filter(({ path, content }) => contentAt(path) !== content);
    this.change(output, edited, []);
  }

  /** Saves a crash that is not the one being kept, once for each signature. */
  saveAside(signature: string, files: readonly OutputFile[]): void {
    const known = this.otherCrashes;
    if (known.length >= MOST_OTHER_CRASHES || known.some((crash) => crash.signature === signature)) return;
    const folder = otherCrashesFolder(this.home);
    let number = 1;
    while (statOf(`${folder}/${number}.txt`)) number++;
    const path = `${folder}/${number}`;
    const note = { path: `${path}.txt`, bytes: Buffer.from(`${signature}\n`) };
    const audience = this.output?.audience ?? OWNER_ALONE;
    replaceFiles([note, ...files.map((file) => ({ ...file, path: join(path, file.path) }))], { audience });
    known.push({ signature, path });
    this.journal.note("other crashes", known);
    this.say(`Met a different crash, and saved it in ${path}.`);
  }
}

/** Removes a folder under `top` if it is empty, and then those above it. */
function dropEmptyFolders(start: string, top: string): void {
  const isSpare = (folder: string): boolean =>
    folder !== top && isWithin(top, folder) && statOf(folder) !== undefined && namesIn(folder).length === 0;
  for (let folder = start; isSpare(folder); folder = dirname(folder)) fs.rmdirSync(onDisk(folder));
}
