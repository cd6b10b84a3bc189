import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { throwerIn } from "../../../grammars/page/stacks.js";
import { isHandedOn } from "../../../src/commands/page/serve/api.js";
import { thrownInWords } from "../../../src/executors/browser/messages.js";
import { isRunaway } from "../../../src/failures/page.js";
import { click, installed, otherHost, recordingOf } from "../../support/browsers.js";
import { scratch } from "../../support/cli.js";

const VITE = fileURLToPath(new URL("../../../node_modules/vite/bin/vite.js", import.meta.url));
/** Nothing listens there: each server only believes that it has this port. */
const ADDRESS = "http://localhost:5990/";

test.each([
  [
    "TypeError: a\n    at Array.map (<anonymous>)\n    at Object.sum (http://h/src/a.js?t=1:2:3)",
    "Object.sum",
    "http://h/src/a.js?t=1",
  ],
  [
    "TypeError: a\n    at Card (webpack-internal:///(app)/./app/page.js:2:3)",
    "Card",
    "webpack-internal:///(app)/./app/page.js",
  ],
  ["TypeError: a\n    at http://h/a.js:2:3", "", "http://h/a.js"],
  ["sum@http://h/node_modules/.vite/deps/vue.js:2:3", "sum", "http://h/node_modules/.vite/deps/vue.js"],
])("who has thrown %j", (stack, name, address) => {
  expect(throwerIn([{ message: "TypeError: a", stack }], "TypeError: a")).toEqual({ name, address });
});

test.each([
  [
    "Hydration failed.\n\n- A branch.\n\nhttps://react.dev/link\n\n  ...\n    <Card>\n+     g",
    "Hydration failed.\n\n- A branch.\n\nhttps://react.dev/link",
  ],
  ["No price\n\n\tin {expression}\n\tin App.svelte\n", "No price"],
])("the app's own components are no part of the message %j", (message, kept) => {
  expect(thrownInWords(new Error(message), undefined, "chromium")).toEqual(["exception", `Error: ${kept}`]);
});

test.each([
  ["Maximum update depth exceeded.", true],
  ["Error: Too many re-renders.", true],
  ["Maximum recursive updates exceeded in component <App>.", true],
  ["Svelte error: effect_update_depth_exceeded", true],
  ["RangeError: Maximum call stack size exceeded", false],
  ["Encountered two children with the same key", false],
])("whether %j tells of an endless update", (message, isEndless) => {
  expect(isRunaway({ message })).toBe(isEndless);
});

test("a request was handed on if the server has asked for the end of its path, with its query", () => {
  expect(isHandedOn("http://h/api/items?page=2", ["/v1/items?page=2"])).toBe(true);
  expect(isHandedOn("http://h/api/items?page=2", ["/v1/items", "/v1/users?page=2"])).toBe(false);
});

describe.skipIf(!installed("chromium"))("in Chromium", () => {
  test("a Vite app is sliced by two jobs on one port, and its API is asked once and becomes a static file", async () => {
    const api = await otherHost(JSON.stringify({ price: 12 }), "application/json");
    const files = {
      "vite.config.mjs": `export default { server: { proxy: { "/api": "http://${api.host}" } } };`,
      "index.html": `<button id=theme>a</button>\n<button id=pay>b</button>\n<script type=module src=/src/main.js></script>`,
      "src/main.js": `import { label } from "./label.js";
import "./theme.js";
const { price } = await (await fetch("/api/item")).json();
pay.onclick = () => { label(price).toFixed(2); };`,
      "src/label.js": "export const label = (price) => price.toPrecision(3);",
      "src/theme.js": `theme.onclick = () => { document.title = "dark"; };`,
      "notes.md": "Unread.",
      "steps.json": recordingOf(click("#theme"), click("#pay")),
    };
    const { run, read, list } = scratch(files);
    const serve = `node ${VITE} --port 5990 --strictPort`;
    const { stdout, stderr } = await run([
      "page",
      ADDRESS,
      "--serve",
      serve,
      "--actions",
      "steps.json",
      "--json",
      "-j",
      "2",
    ]);
    expect(JSON.parse(stdout), stderr).toMatchObject({
      kind: "slice",
      proven: true,
      steps: [`Open ${ADDRESS}`, "Click #pay"],
      origin: { file: "src/label.js" },
    });
    expect(list("reduced").filter((name) => /\.|item/.test(name))).toEqual([
      "README.md",
      "actions.json",
      "bug.spec.js",
      "index.html",
      "public/api/item",
      "src/label.js",
      "src/main.js",
    ]);
    expect(api.asked).toEqual(["/api/item"]);
    for (const [name, text] of Object.entries(files)) expect(read(name)).toBe(text);
  });

  test("a server that never reads a file again is not trusted with a second candidate", async () => {
    const { run, read } = scratch({
      "server.cjs": `const kept = {};
require("http").createServer(({ url }, reply) => {
  const name = url === "/" ? "index.html" : url.slice(1);
  try { kept[name] ??= require("fs").readFileSync(name); } catch { reply.statusCode = 404; }
  reply.setHeader("content-type", name.endsWith("js") ? "text/javascript" : "text/html").end(kept[name]);
}).listen(5990);`,
      "index.html": "<script src=a.js></script>",
      "a.js": `document.title = "shop";\nconsole.error("out of stock");\ndocument.title += "!";`,
    });
    const { stderr } = await run([
      "page",
      ADDRESS,
      "--serve",
      "node server.cjs",
      "-j",
      "1",
      "--max-runs",
      "14",
      "--wait",
      "0",
    ]);
    expect(read("reduced/a.js"), stderr).toContain("out of stock");
    expect(read("reduced/a.js")).not.toContain("shop");
  });

  test("a command that serves nothing is refused with its last words", async () => {
    const { run } = scratch({ "index.html": "<p>" });
    const { status, stderr } = await run(["page", ADDRESS, "--serve", "echo 'Missing script'; exit 3"]);
    expect(stderr).toMatch(
      /does not serve http:\/\/localhost:5990\/: it ended, with status 3\. It printed:\n +Missing script/,
    );
    expect(status).not.toBe(0);
  });

  test("a development server's address alone is told what to type", async () => {
    const { host } = await otherHost("<script src=/@vite/client></script>");
    const { run } = scratch({ "package.json": JSON.stringify({ scripts: { start: "vite" } }) });
    const { stderr } = await run(["page", `http://${host}/`, "--max-runs", "1", "--wait", "0"]);
    expect(stderr).toContain(`coppice page http://${host}/ --serve 'npm run start'`);
  });
});

test.each([
  [["https://shop.test/", "--serve", "vite"], "a server on this machine"],
  [["index.html", "--serve", "vite"], "--serve is for a page that is named by its address"],
])("%j is refused", async (words, message) => {
  const { stderr } = await scratch({ "index.html": "" }).run(["page", ...words, "--browser", process.execPath]);
  expect(stderr).toContain(message);
});
