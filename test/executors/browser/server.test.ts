import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readlinkSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { launch } from "../../../src/executors/browser/launch.js";
import { isAllowed } from "../../../src/executors/browser/network/allowed.js";
import { isListedAsOwn } from "../../../src/executors/browser/network/peers.js";
import { openLoopback } from "../../../src/executors/browser/server.js";
import { Scratch } from "../../../src/executors/process/scratch.js";
import { installed } from "../../support/browsers.js";
import { has, scratch } from "../../support/cli.js";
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

test.skipIf(!IS_ROOT || !firefox)(
  "another user reaches neither Firefox's control port nor the gate to it",
  async () => {
    const owner = { scratch: new Scratch(), signal: new AbortController().signal };
    const running = await launch(
      { ...(firefox as NonNullable<typeof firefox>), flags: [], allowedHosts: [] },
      {},
      owner,
    );
    onTestFinished(() => running.close().then(() => owner.scratch.close()));
    const { host, port } = new URL(running.browser.wsEndpoint());
    const asked = [head("GET /", `Host: ${host}`)];
    expect(await heardBy(0, Number(port), asked)).toContain("HTTP/1.1");
    expect(await heardBy(NOBODY, Number(port), asked)).toBe("");
    expect(readlinkSync(`/proc/${running.browser.process()?.pid}/ns/net`)).not.toBe(readlinkSync("/proc/self/ns/net"));
  },
);

test.skipIf(!IS_ROOT || !firefox)(
  "without a network of its own, Firefox starts only while its user is alone",
  async () => {
    const { run } = scratch({ "a.html": "<script>null.x</script>" });
    const reduce = () =>
      run(["page", "a.html", "--browser", "firefox", "--max-runs", "1"], { COPPICE_CONFINEMENT: "off" });
    const stranger = spawn("sleep", ["100"], { uid: 4242 });
    onTestFinished(() => void stranger.kill());
    const refused = await reduce();
    expect(refused.stderr).toContain("the user 4242 has a process on this machine");
    expect(refused.stderr).not.toContain("TypeError");
    stranger.kill();
    await once(stranger, "exit");
    expect((await reduce()).stderr).toContain("TypeError");
  },
);

test.each([
  ["example.com", "https://example.com:8443/", true],
  ["Example.com", "http://example.com/", true],
  ["example.com", "http://a.example.com/", false],
  ["example.com", "http://exampleXcom/", false],
  ["example.com", "http://example.com.test/", false],
  ["*.example.com", "http://a.b.example.com/", true],
  ["*.example.com", "http://notexample.com/", false],
  ["localhost:3000", "http://localhost:3000/", true],
  ["localhost:3000", "http://localhost:30001/", false],
  ["localhost:443", "https://localhost/", true],
  ["[::1]:80", "http://[::1]/", true],
])("--allow-host %s with %s: %s", (host, url, expected) => {
  expect(isAllowed([host], url)).toBe(expected);
});

test.each(["a request", "a tunnel"])("%s to an allowed host is handed on, for the proxy's own user", async (kind) => {
  const server = createHttpServer((_, response) => response.end("from afar"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const loopback = await openLoopback([host]);
  onTestFinished(() => [loopback, server].forEach((each) => void each.close()));
  loopback.serve({ activity: 0, pending: 0, respond: async (_url, _request, response) => void response.end("ours") });
  const messages =
    kind === "a tunnel"
      ? [head(`CONNECT ${host}`), head("GET /", ...AS_PAGE)]
      : [head(`GET http://${host}/`, ...AS_PAGE, "Connection: close"), ""];
  expect(await heardBy(process.getuid(), loopback.port, messages)).toContain("from afar");
  if (IS_ROOT) expect(await heardBy(NOBODY, loopback.port, messages)).toBe("");
});
