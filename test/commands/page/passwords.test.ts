import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { keyingsIn } from "../../../src/executors/browser/keys.js";
import { allWritten, click, installed, recordingOf } from "../../support/browsers.js";
import { scratch } from "../../support/cli.js";

const PASSWORD = "m u/Pa55";
const QUICK = ["--jobs", "1", "--json", "--report", "r.html", "--report-original"];
/** Nothing but its type tells that the field is for a password. */
const FORM = "<form action=/in><input id=a name=a><input id=b name=b type=password><button>Go</button></form>";
const LOGIN = [
  { type: "change", selectors: [["#a"]], value: "ann" },
  { type: "change", selectors: [["#b"], [`text/${PASSWORD}`]], value: PASSWORD },
];

/** A site that fails once it has been given the password, and repeats that in its address and its message. */
async function site(login = LOGIN) {
  const server = createServer(({ url = "" }, response) => {
    const given = new URL(url, "http://site").searchParams.get("b");
    const page = given === PASSWORD ? `<script>throw new Error("no orders for ${given}")</script>` : FORM;
    response.writeHead(200, { "content-type": "text/html" }).end(page);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const lands = [{ type: "navigation", url: `${url}in?${new URLSearchParams({ a: "ann", b: PASSWORD })}` }];
  return {
    url,
    steps: recordingOf({ type: "navigate", url }, ...login, { ...click("button"), assertedEvents: lands }),
  };
}

const written = (box: ReturnType<typeof scratch>) => allWritten(box, "steps.json");

test.each([
  ["+a +b -a -b", ["ab"]],
  ["+Shift +KeyA -KeyA -Shift +KeyB +Digit1 +Space", ["Ab1 "]],
  ["+a +Tab +b +Enter", ["a", "b"]],
  ["+Control +a -a -Control +b", ["b"]],
  ["+ArrowLeft +Backspace -x", []],
])("the keys %s type %j", (strokes, texts) => {
  const steps = strokes.split(" ").map((it) => ({ type: it[0] === "+" ? "keyDown" : "keyUp", key: it.slice(1) }));
  expect(keyingsIn(steps).map(({ value }) => value)).toEqual(texts);
});

describe.skipIf(!installed("chromium"))("a password that a step types", () => {
  test("is in nothing that is written, and the result takes it from the environment", async () => {
    const box = scratch({ "steps.json": (await site()).steps });
    const call = ["page", "--actions", "steps.json", "--wait", "0", ...QUICK];
    for (const limits of [
      ["--max-runs", "2"],
      ["--resume", "--max-runs", "3"],
    ]) {
      const { stdout, stderr } = await box.run([...call, ...limits]);
      expect(JSON.parse(stdout).failure).toContain("no orders for <password>");
      expect(stderr).toContain("set COPPICE_PASSWORD");
      expect(written(box) + stdout + stderr).not.toContain("Pa55");
    }
    expect(box.read("reduced/bug.spec.js")).toContain(", process.env.COPPICE_PASSWORD)");

    const again = ["page", "--actions", "reduced/actions.json", "--wait", "0", "--max-runs", "1", "-o", "again"];
    expect(await box.run(again)).toMatchObject({ status: 2, stderr: expect.stringContaining("COPPICE_PASSWORD") });
    expect((await box.run(again, { COPPICE_PASSWORD: PASSWORD })).status).toBe(0);
  });

  test.for(["chromium", "firefox"])("key by key in %s becomes one step, which replays", async (name, { skip }) => {
    skip(!installed(name));
    const keys = [..."mx", "Backspace", ...PASSWORD.slice(1)].flatMap((key) => [
      { type: "keyDown", key },
      { type: "keyUp", key },
    ]);
    const box = scratch({ "steps.json": (await site([LOGIN[0], click("#b"), ...keys])).steps });
    const call = ["page", "--browser", name, "--wait", "0", "--max-runs"];
    const { stdout, stderr } = await box.run([...call, "2", "--actions", "steps.json", ...QUICK]);
    expect(JSON.parse(stdout).failure).toContain("no orders for <password>");
    expect(written(box) + stdout + stderr).not.toMatch(/Pa55|the . key/);
    expect(box.read("reduced/actions.json").match(/"key": .*/g)).toEqual([expect.stringContaining("COPPICE_PASSWORD")]);
    expect(box.read("reduced/bug.spec.js")).toContain("keyboard.type(process.env.COPPICE_PASSWORD)");

    const again = [...call, "1", "--actions", "reduced/actions.json", "-o", "again"];
    expect((await box.run(again, { COPPICE_PASSWORD: PASSWORD })).status).toBe(0);
  });

  test.for([
    ["keyboard.type", [{ method: "keyboard.type", value: PASSWORD }]],
    ["keyboard.press", Array.from(PASSWORD, (key) => ({ method: "keyboard.press", args: [key] }))],
    ["press", Array.from(PASSWORD, (key) => ({ selector: "#b", method: "press", args: [key] }))],
  ])("by Playwright's %s is not written either", async ([, calls]) => {
    const typing = calls.map((parameters) => ({ type: "customStep", name: "playwright call", parameters }));
    const box = scratch({ "steps.json": (await site([LOGIN[0], click("#b"), ...typing])).steps });
    const { stdout } = await box.run(["page", "--actions", "steps.json", "--wait", "0", "--max-runs", "2", ...QUICK]);
    expect(JSON.parse(stdout).failure).toContain("no orders for <password>");
    expect(written(box)).toContain("(process.env.COPPICE_PASSWORD)");
    expect(written(box)).not.toMatch(/Pa55|"P"/);
  });

  test.for(["chromium", "firefox"])(
    "is not in the capture of a live page in %s, which still replays",
    async (name, { skip }) => {
      skip(!installed(name));
      const { url, steps } = await site();
      const box = scratch({ "steps.json": steps });
      const call = ["page", url, "--actions", "steps.json", "--browser", name, "--wait", "0", "--max-runs", "2"];
      const { stdout, stderr } = await box.run([...call, ...QUICK]);
      expect(JSON.parse(stdout)).toMatchObject({
        failure: expect.stringContaining("no orders for"),
        output: "reduced",
      });
      expect(written(box) + stdout + stderr).not.toContain("Pa55");
    },
  );
});
