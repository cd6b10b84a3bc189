import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished } from "vitest";
import { languageOf } from "../../grammars/index.js";
import { findBrowser } from "../../src/executors/browser/find.js";
import { sourceOf } from "../../src/text/source.js";

/** The browser, if it is installed. If not, says that its tests are skipped. */
export function installed(name: string) {
  try {
    return findBrowser(name);
  } catch {
    console.warn(`Skipping the tests that need ${name}, which is not installed.`);
    return undefined;
  }
}

export const sourcesOf = (files: Record<string, string | Buffer>) =>
  Object.entries(files).map(([path, text]) => sourceOf(path, Buffer.from(text), languageOf(path)));

/** A second server on loopback, which stands for another host. It answers everything with `body`. */
export async function otherHost(body = "", type = "text/html") {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url ?? "");
    response.writeHead(200, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { asked, host: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

export const click = (selector: string) => ({ type: "click", selectors: [[selector]], offsetX: 2, offsetY: 2 });
export const recordingOf = (...steps: object[]) => JSON.stringify({ title: "bug", steps });

/** The text of every file in the folder, hidden ones included, with the bodies in a journal decoded. */
export function allWritten({ list, read, path }, ...inputs: string[]) {
  const names = list().filter((name) => !inputs.includes(name) && statSync(path(name)).isFile());
  // No secret would be found in no files.
  expect(names).not.toEqual([]);
  return names.map((name) => read(name).replace(/"body":"(.*?)"/g, (_, body) => atob(body))).join("\n");
}
