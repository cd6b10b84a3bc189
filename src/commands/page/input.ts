// What the user has named: a saved page, an archive, an address, or only a recording.
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { UserFlow } from "@puppeteer/replay";
import type { Header } from "../../executors/browser/exchanges.js";
import { openingOf, parseRecording } from "../../executors/browser/recording.js";
import type { Layout } from "../../inputs/files.js";
import { statOf } from "../../inputs/paths.js";
import { reasonOf, UserError } from "../../report/errors.js";
import { maskedThroughout } from "../../report/secrets.js";
import { say } from "../../report/text.js";
import { readableText, sourceOf } from "../../text/source.js";
import { type Archive, readHar } from "./capture/har.js";
import type { LivePage } from "./capture/live.js";
import { OWN_FILES, PAGE, siteOf } from "./capture/load.js";
import { maskOf, withoutSecrets } from "./capture/secrets.js";
import { stateScript } from "./capture/state.js";
import type { PageOptions } from "./options.js";
import { namedPasswords, withoutPasswords } from "./passwords.js";
import { readSite, type Site } from "./site.js";
import type { Trace, Traced } from "./trace/read.js";

export interface Input {
  readonly recording: UserFlow | undefined;
  /** Nothing if there is no page, or if that is `live` and has yet to be loaded. */
  readonly site?: Site;
  readonly live?: LivePage;
  readonly traced?: Traced;
  /** The folder of a saved page. */
  readonly root?: string;
  /** Where the files lie, with the page as the first root. */
  readonly layout: Layout;
}

function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

const readText = (path: string): string => readableText(sourceOf(path, readBytes(path), undefined));

const ZIP = /\.zip$/i;

async function readArchive(
  name: string,
  recording: UserFlow | undefined,
  options: PageOptions,
): Promise<Archive | Trace> {
  const opened = recording && (openingOf(recording)?.url ?? "");
  if (/\.har$/i.test(name)) return readHar(readText(name), name, opened);
  if (ZIP.test(name)) return (await import("./trace/zip.js")).readZip(readBytes(name), name, opened, options);
  const { readMhtml } = await import("./capture/mhtml.js");
  return readMhtml(readBytes(name), name);
}

/** The archive's page, and a trace's steps, without their secrets. */
function contentsOf(
  archive: Archive | Trace,
  given: UserFlow | undefined,
  headers: readonly Header[],
): Omit<Input, "layout"> {
  const trace = "recording" in archive ? archive : undefined;
  const passwords = namedPasswords(trace?.recording ?? given);
  const load = { ...archive, responses: archive.responses.map((response) => withoutPasswords(response, passwords)) };
  const mask = maskOf(load.responses, headers);
  for (const notice of archive.notices ?? []) say(mask(notice));
  const state = stateScript(load.responses, trace?.storage ?? [], mask);
  const site = siteOf(withoutSecrets({ ...load, state }, mask));
  if (!trace) return { recording: given, site };
  const { recording, failure, isStaged } = trace;
  return { site, ...maskedThroughout({ recording, traced: { failure, isStaged } }, mask) };
}

function refuseOptions(given: Readonly<Record<string, unknown>>, because: string): void {
  const flag = Object.keys(given).find((name) => given[name] !== undefined);
  if (flag) throw new UserError(`${flag} ${because}`);
}

export async function readInput(named: string | undefined, options: PageOptions): Promise<Input> {
  const { actions, include, root, header, profile, inPlace } = options;
  const recording = actions === undefined ? undefined : parseRecording(readText(actions), actions);
  const layoutOf = (base: string, files: readonly string[], roots = files): Layout => {
    const steps = actions === undefined ? [] : [resolve(actions)];
    return { base, roots: [...roots, ...steps], paths: [...files, ...steps], folder: undefined };
  };
  const isLive = /^https?:\/\//i.test(named ?? "");
  // A trace's scripts come from its app, or from a folder.
  const isZip = ZIP.test(named ?? "");
  if (!isLive)
    refuseOptions(
      { "--serve": options.serve, "--header": isZip ? undefined : header, "--profile": profile },
      "is for a page that is named by its address",
    );

  if (named === undefined) {
    if (!recording) throw new UserError("name a page, a recording (--actions), or both");
    if (!openingOf(recording))
      throw new UserError(`${actions} opens no page: it has no navigate step. Name the page too.`);
    return { recording, layout: layoutOf(resolve(dirname(actions ?? ".")), []) };
  }
  if (!isLive && !/\.(?:har|mht|mhtml|zip)$/i.test(named)) {
    const site = readSite(named, { included: include ?? [], root, recording });
    if (recording && site.files.some(({ path }) => path === OWN_FILES.actions))
      throw new UserError(
        `the page links a file named ${OWN_FILES.actions}, which is the name of the reduced recording`,
      );
    const paths = site.files.map(({ path }) => join(site.root, path));
    return { recording, site, root: site.root, layout: layoutOf(site.root, paths) };
  }

  refuseOptions(
    { "--in-place": inPlace, "--root": isZip && !isLive ? undefined : root, "--include": include },
    "is for a page that is saved as a folder of files",
  );
  const layout = layoutOf(resolve("."), isLive ? [] : [resolve(named)], [resolve(PAGE)]);
  if (!isLive) return { ...contentsOf(await readArchive(named, recording, options), recording, header ?? []), layout };
  if (!URL.canParse(named)) throw new UserError(`${named} is no valid address`);
  if (profile !== undefined && !statOf(profile)?.isDirectory())
    throw new UserError(`--profile ${profile} is no folder`);
  return { recording, live: { url: named, headers: header ?? [], profile, recording }, layout };
}
