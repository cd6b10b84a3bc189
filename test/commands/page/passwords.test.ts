import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { click, installed, recordingOf } from "../../support/browsers.js";
import { scratch } from "../../support/cli.js";

const PASSWORD = "made up/Pa55";
const QUICK = ["--jobs", "1", "--json", "--report", "r.html", "--report-original"];
/** Nothing but its type tells that the field is for a password. */
const FORM = "<form action=/in><input id=a name=a><input id=b name=b type=password><button>Go</button></form>";
const LOGIN = [
  { type: "change", selectors: [["#a"]], value: "ann" },
  { type: "change", selectors: [["#b"], [`text/${PASSWORD}`]], value: PASSWORD },
];

/** A site that fails once it has been given the password, and repeats that in its address and its message. */
async function site() {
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
    steps: recordingOf({ type: "navigate", url }, ...LOGIN, { ...click("button"), assertedEvents: lands }),
  };
}

const written = ({ list, read, exists }: ReturnType<typeof scratch>) =>
  list()
    .filter((name) => name !== "steps.json" && !exists(`${name}/.`))
    .map((name) => read(name).replace(/"body":"(.*?)"/g, (_, body) => atob(body)))
    .join("\n");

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
