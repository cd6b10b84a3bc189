// The part of a Playwright test that answers the page's requests from the result's HAR.
import type { Capture } from "../../executors/browser/exchanges.js";
import { isEventStream, isSocket, SEND } from "../../executors/browser/streams/format.js";
import { OWN_FILES } from "./capture/load.js";

/**
 * Playwright's own replay wants each query and body to be the recorded one, and an app's may hold the time.
 * It does not route the request that a redirect leads to, so a page is sent on by a refresh.
 */
const responses = (
  isServed: boolean,
): string => `const { entries } = JSON.parse(readFileSync(join(folder, "${OWN_FILES.responses}"))).log;
const answer = (route, method, url) => {
  const alike = entries.filter(({ request, response }) => response.status !== 101 && request.method === method && request.url.split("?")[0] === url.split("?")[0]);
  const best = alike.some(({ request }) => request.url === url) ? alike.filter(({ request }) => request.url === url) : alike;
  const entry = best.find(({ isUsed }) => !isUsed) ?? best.at(-1);
  if (!entry) return${isServed ? " route.continue()" : ""};
  entry.isUsed = true;
  const { status, content } = entry.response;
  const headers = Object.fromEntries(entry.response.headers.map(({ name, value }) => [name, value]));
  if (status >= 300 && status < 400) {
    const next = new URL(headers.location, url).href;
    if (!route.request().isNavigationRequest()) return answer(route, status < 307 ? "GET" : method, next);
    return route.fulfill({ contentType: "text/html", headers: { refresh: "0; url=" + next } });
  }
  return status === 0 ? route.abort() : route.fulfill({ status, headers, body: content._file && readFileSync(join(folder, content._file)) });
};
await page.context().route("**", (route) => answer(route, route.request().method(), route.request().url()));`;

/** An item of a stream may wait for a request, or for the page's next message. */
const WAITS = `const happened = [];
page.context().on("request", (request) => happened.push(request.method() + " " + new URL(request.url()).pathname));
const waitFor = async (name, among, earlier) => {
  earlier.push(name);
  const times = (list) => list.filter((it) => it === name).length;
  do await new Promise((done) => setTimeout(done, 50));
  while (times(among) < times(earlier) && !page.isClosed());
};`;

const SOCKETS = `await page.context().routeWebSocket(/./, async (socket) => {
  const address = socket.url().replace(/^ws/, "http").split("?")[0];
  const entry = entries.find((it) => it.response.status === 101 && !it.isUsed && it.request.url.split("?")[0] === address);
  if (!entry) return;
  entry.isUsed = true;
  const [heard, waits] = [[], []];
  socket.onMessage(() => heard.push("${SEND}"));
  for (const { json, text, bytes, after } of JSON.parse(readFileSync(join(folder, entry.response.content._file)))) {
    if (after) await waitFor(after, after === "${SEND}" ? heard : happened, waits);
    else socket.send(bytes === undefined ? (text ?? JSON.stringify(json)) : Buffer.from(bytes, "latin1"));
  }
  if (!entry._isOpen) await socket.close({ code: 1000 });
});`;

/** Playwright sends a body whole, so an event stream goes once all that it waits for has happened. */
const EVENTS = `for (const { request, response } of entries) {
  if (!response.headers.some(({ value }) => value.startsWith("text/event-stream"))) continue;
  await page.context().route((url) => url.href.split("?")[0] === request.url.split("?")[0], async (route) => {
    const [text, waits] = [readFileSync(join(folder, response.content._file), "utf8"), []];
    for (const [, name] of text.matchAll(/^: after (.+)/gm)) await waitFor(name, happened, waits);
    await route.fallback();
  });
}`;

/** Statements that need `page`, `folder`, `join` and `readFileSync`. Where the app `isServed`, its server gets all other requests. */
export function replayCode({ exchanges }: Capture, paths: readonly string[], isServed: boolean): string {
  const left = exchanges.filter(({ path }) => path !== undefined && paths.includes(path));
  const streams = [...(left.some(isSocket) ? [SOCKETS] : []), ...(left.some(isEventStream) ? [EVENTS] : [])];
  return [responses(isServed), ...(streams.length > 0 ? [WAITS, ...streams] : [])].join("\n");
}
