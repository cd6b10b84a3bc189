import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { launch } from "../../../src/executors/browser/launch.js";
import { isListedAsOwn } from "../../../src/executors/browser/peers.js";
import { openLoopback } from "../../../src/executors/browser/server.js";
import { Scratch } from "../../../src/executors/process/scratch.js";
import { installed } from "../../support/browsers.js";
import { has } from "../../support/cli.js";
import { IS_ROOT } from "../../support/workers.js";

const NOBODY = 65534;

const printedAs = async (uid: number, code: string) =>
  (await promisify(execFile)(process.execPath, ["--experimental-websocket", "-e", `process.setuid(${uid}); ${code}`]))
    .stdout;

/** What a user hears from a port, who writes each message after the answer to the one before. */
const heardBy = (uid: number, port: number, messages: string[]) =>
  printedAs(
    uid,
    `const messages = ${JSON.stringify(messages)};
    const next = () => (messages.length ? socket.write(messages.shift()) : socket.destroy());
    const socket = net.connect(${port}, "127.0.0.1", next).on("error", () => {});
    socket.on("data", (data) => process.stdout.write(data, next));`,
  );

const head = (line: string, ...more: string[]) => [`${line} HTTP/1.1`, ...more, "", ""].join("\r\n");
const AS_PAGE = ["Host: shop.test", "Accept-Language: en"];

test.skipIf(!IS_ROOT).each([
  ["a request", [head("GET http://shop.test/", ...AS_PAGE)]],
  ["a direct request", [head("GET /", ...AS_PAGE)]],
  ["a WebSocket", [head("GET /", ...AS_PAGE, "Connection: Upgrade", "Upgrade: websocket")]],
  ["a tunnel", [head("CONNECT shop.test:80"), head("GET /", ...AS_PAGE)]],
])("the proxy answers %s of its own user, and not another's", async (_, messages) => {
  const loopback = await openLoopback();
  onTestFinished(loopback.close);
  loopback.newAddress();
  loopback.serve({
    activity: 0,
    pending: 0,
    respond: async (_url, _request, response) => void response.end("the capture"),
    upgrade: (_url, request) => void request.socket.end("the capture"),
  });
  expect(await heardBy(0, loopback.port, messages)).toContain("the capture");
  expect(await heardBy(NOBODY, loopback.port, messages)).toBe("");
});

test.skipIf(!IS_ROOT || !has("lsof"))("lsof tells a connection of this user's from another's", async () => {
  const server = createServer(async (socket) => {
    socket.end(`${await isListedAsOwn(socket.remotePort, port)}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address();
  expect([await heardBy(0, port, ["?"]), await heardBy(NOBODY, port, ["?"])]).toEqual(["true", "false"]);
});

const firefox = installed("firefox");

test.skipIf(!IS_ROOT || !firefox)("Firefox's control port gives another user no session", async () => {
  const owner = { scratch: new Scratch(), signal: new AbortController().signal };
  const running = await launch({ ...(firefox as NonNullable<typeof firefox>), flags: [], allowedHosts: [] }, {}, owner);
  onTestFinished(() => running.close().then(() => owner.scratch.close()));
  const answerTo = (method: string, params: object) =>
    printedAs(
      NOBODY,
      `const socket = new WebSocket("${running.browser.wsEndpoint()}");
      socket.onopen = () => socket.send('${JSON.stringify({ id: 1, method, params })}');
      socket.onmessage = ({ data }) => process.stdout.write(data, () => process.exit());`,
    );
  expect(await answerTo("session.new", { capabilities: {} })).toContain("session not created");
  expect(await answerTo("browsingContext.getTree", {})).toContain("invalid session id");
});
