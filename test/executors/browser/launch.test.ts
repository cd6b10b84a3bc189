import { expect, onTestFinished, test } from "vitest";
import { launch } from "../../../src/executors/browser/launch.js";
import { Scratch } from "../../../src/executors/process/scratch.js";
import { scratch, until } from "../../support/cli.js";

/** It answers every call, but never tells of the page that it has promised, so Puppeteer waits on after its death. */
const STALLING = `#!${process.execPath}
const fs = require("node:fs");
const send = (message) => fs.writeSync(4, JSON.stringify(message) + "\\0");
new (require("node:net").Socket)({ fd: 3 }).on("data", (calls) => {
  for (const { id, method, sessionId } of String(calls).split("\\0").filter(Boolean).map(JSON.parse)) {
    const targetInfo = { targetId: "1", type: "tab", url: "about:blank" };
    if (method === "Target.setAutoAttach" && !sessionId) {
      send({ method: "Target.attachedToTarget", params: { sessionId: "1", targetInfo } });
      setTimeout(() => fs.writeFileSync(__dirname + "/stalled", String(process.pid)), 50);
    }
    send({ id, sessionId, result: { browserContextIds: [], product: "Chrome/1" } });
  }
});`;

test.each(["is stopped", "dies"])("a start that has stalled ends when the browser %s", async (fate) => {
  const box = scratch({ "browser.cjs": STALLING });
  const stopper = new AbortController();
  const owner = { scratch: new Scratch(), signal: stopper.signal };
  onTestFinished(() => owner.scratch.close());
  const started = launch({ path: box.path("browser.cjs"), family: "chromium", flags: [], allowedHosts: [] }, {}, owner);
  await until(() => box.exists("stalled") && box.read("stalled"));
  if (fate === "dies") process.kill(Number(box.read("stalled")), "SIGKILL");
  else stopper.abort(new Error("stopped"));
  await expect(started).rejects.toThrow(fate === "dies" ? /did not start.*SIGKILL/s : "stopped");
});
