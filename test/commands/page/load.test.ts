import fc from "fast-check";
import { expect, test } from "vitest";
import { readHar } from "../../../src/commands/page/capture/har.js";
import { siteOf } from "../../../src/commands/page/capture/load.js";
import { readMhtml } from "../../../src/commands/page/capture/mhtml.js";
import { maskOf, withoutSecrets } from "../../../src/commands/page/capture/secrets.js";
import { stateScript } from "../../../src/commands/page/capture/state.js";
import { type Exchange, type Recorded, responseTo } from "../../../src/executors/browser/exchanges.js";

const HOME = "http://a.test/";
const response = (path: string, type: string, text: string, more = {}): Recorded => ({
  method: "GET",
  url: new URL(path, HOME).href,
  status: 200,
  headers: [["content-type", type]],
  body: btoa(text),
  requestHeaders: [],
  ...more,
});
const PAGE = response("/", "text/html", "<p>");

test("whatever the addresses, each body gets a file inside the folder, and none is in another's way", () => {
  const part = fc.constantFrom(
    "a",
    "A",
    "a.js",
    "index.html",
    "actions.json",
    "%2e%2e",
    ".env",
    "",
    "é",
    "x".repeat(300),
  );
  const address = fc.tuple(fc.constantFrom(HOME, "https://a.test:8/"), fc.array(part, { maxLength: 3 }));
  const type = fc.constantFrom("text/html", "application/json", "application/x-javascript", "image/png", "");
  const law = fc.property(fc.array(fc.tuple(address, type), { maxLength: 12 }), (all) => {
    const others = all.map(([[origin, parts], type], index) =>
      response(`${origin}${parts.join("/")}?${index}`, type, `${index}`),
    );
    const paths = siteOf({ address: HOME, responses: [PAGE, ...others] }).files.map(({ path }) => path.toLowerCase());
    expect(paths).toHaveLength(all.length + 1);
    for (const path of paths) {
      expect(path).toMatch(/^(?!actions\.json(?:\/|$))(?:[\w@+-][\w.@+-]{0,254}(?:\/|$))+$/);
      expect(paths.filter((other) => `${other}/`.startsWith(`${path}/`))).toEqual([path]);
    }
  });
  fc.assert(law, { seed: 1, numRuns: 300 });
});

test("a request gets the response to the one most like it, in order, and none to another query", () => {
  const exchanges = [
    { url: `${HOME}a?page=1&_=1700000000000`, path: "first" },
    { url: `${HOME}a?page=1&_=1700000000001`, path: "second" },
    { url: `${HOME}a?page=2&_=1700000000002`, path: "other", sent: "x" },
    { url: `${HOME}a?page=2&_=1700000000003`, path: "by body", sent: "y" },
  ].map((exchange) => ({ method: "GET", status: 200, headers: [], ...exchange }));
  const used = new Set<Exchange>();
  const ask = (page: number, sent?: string) => {
    const found = responseTo({ method: "GET", url: `${HOME}a?page=${page}&_=1800000000000`, sent }, exchanges, used);
    if (found) used.add(found);
    return found?.path;
  };
  expect([ask(1), ask(1), ask(1), ask(2, "y"), ask(3)]).toEqual(["first", "second", "second", "by body", undefined]);
});

test("secrets are blanked wherever a server repeats them, and a cookie that is a plain word is not looked for", () => {
  const requestHeaders = [
    ["cookie", "theme=default; sid=s%3Aab/cd.ef; uid=12345678"],
    ["x-api-key", "key-one"],
  ];
  const echo = response("/me?key=key-one", "text/plain", "default s:ab/cd.ef s%3Aab\\/cd.ef 12345678", {
    requestHeaders,
  });
  const load = { address: HOME, responses: [{ ...echo, headers: [["set-cookie", "a=b"] as const] }] };
  const [{ url, body, headers }] = withoutSecrets(load, maskOf(load.responses)).responses;
  expect([url, atob(body), headers]).toEqual([
    `${HOME}me?key=xxx-xxx`,
    "default x:xx/xx.xx x%3Axx\\/xx.xx 11111111",
    [],
  ]);
});

test("the page gets the cookies and the storage that its code names, without their credentials", () => {
  const code = response("/a.js", "text/javascript", "document.cookie.match(/csrf=/); get('user'); get('sid')", {
    requestHeaders: [["cookie", "csrf=ab-12; sid=1; other=2"]],
  });
  const login = { ...PAGE, headers: [["set-cookie", "sid=1; HttpOnly"] as const] };
  const storage = [
    ["user", '{"name":"</script>","refreshToken":"abc"}'],
    ["unnamed", "1"],
  ] as const;
  expect(stateScript([login, code], storage, (text) => text)).toBe(
    String.raw`document.cookie="csrf=xx-xx";localStorage.setItem("user","{\"name\":\"\u003c/script>\",\"refreshToken\":\"xxx\"}");`,
  );
});

const harOf = (...entries: object[]) => JSON.stringify({ log: { entries } });
const entry = (path: string, content: object, pageref = "1") => ({
  pageref,
  request: { method: "GET", url: HOME + path },
  response: { status: 200, content: { mimeType: "text/html", ...content } },
});

test("of a HAR's pages, the last is taken, unless a recording opens another", () => {
  const har = harOf(
    entry("login", { text: "a" }),
    entry("app", { text: "b" }, "2"),
    entry("frame", { text: "c" }, "2"),
  );
  const opened = [undefined, `${HOME}login#top`].map((address) => readHar(har, "a.har", address).address);
  expect(opened).toEqual([`${HOME}app`, `${HOME}login`]);
});

const asking = (path: string, destination: string, more = {}) => {
  const { request, ...rest } = entry(path, { text: "a" });
  return { ...rest, request: { ...request, headers: [{ name: "Sec-Fetch-Dest", value: destination }], ...more } };
};

test("where one of a HAR's pages has several loads, a frame, fetched markup or a form's answer is not the page", () => {
  const told = [asking("login", "document"), asking("app", "document"), asking("frame", "iframe")];
  const later = [asking("part", "empty"), asking("sent", "document", { method: "POST" })];
  expect(readHar(harOf(...told, ...later), "a.har")).toMatchObject({
    address: `${HOME}app`,
    notices: [`Of its 2 pages, ${HOME}app is opened.`],
  });
  const entries = [
    entry("login", { text: "a" }),
    entry("app", { text: "<iframe src=ad>" }),
    entry("ad", { text: "c" }),
  ];
  const ofTabs = JSON.stringify({ log: { creator: { name: "Playwright" }, entries } });
  expect(readHar(ofTabs, "a.har").address).toBe(`${HOME}app`);
});

test("a body that Firefox has cut short is left out, with a warning", () => {
  const cut = entry("app.js", { mimeType: "text/javascript", text: "a".repeat(2 ** 20), size: 2 ** 21 });
  const { responses, notices } = readHar(harOf(entry("", { text: "a" }), cut), "a.har");
  expect(responses.map(({ url }) => url)).toEqual([HOME]);
  expect(notices?.join()).toMatch(/app\.js.*responseBodyLimit/);
});

test("a cookie that only says where to go back to is not looked for, unless that place looks like a credential", () => {
  const places = [encodeURIComponent("http://a.test"), "/orders/12", "a.test", `${HOME}in/Zk9a7Qp2x`];
  const requestHeaders = places.map((place) => ["cookie", `auth.back=${place}`]);
  const mask = maskOf([response("/", "text/html", "", { requestHeaders })]);
  expect([`${HOME}orders/12`, `${HOME}in/Zk9a7Qp2x`].map(mask)).toEqual([
    `${HOME}orders/12`,
    "xxxx://x.xxxx/xx/xxxxxxxxx",
  ]);
});

test.each([
  ["{", "it is not JSON"],
  ["[]", "it is no HAR file"],
  [harOf(), "it holds no page"],
  [harOf({ request: {} }), "its entry 1 lacks"],
  [harOf(entry("", { size: 9 })), "lacks the body of http://a.test/"],
  [harOf(entry("", { _file: "../outside.html" })), "lacks the body"],
])("names what is wrong with the HAR %s", (text, message) => {
  expect(() => siteOf(readHar(text, "a.har", undefined))).toThrow(message);
});

test("names what is wrong with a file that is no MHTML", async () => {
  await expect(readMhtml(Buffer.from("<p>"), "a.mht")).rejects.toThrow("it is no MHTML file");
});
