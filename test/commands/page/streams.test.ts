import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { printHar, readHar } from "../../../src/commands/page/capture/har.js";
import { siteOf } from "../../../src/commands/page/capture/load.js";
import { bytesOf, readableText } from "../../../src/text/source.js";
import { click, installed, recordingOf } from "../../support/browsers.js";
import { scratch } from "../../support/cli.js";

const TICKET = "Tk91sd7Qa0";
const PAGE = `<button onclick="socket.send('stop b')">Stop</button><script>
const jobs = new Set(), socket = new WebSocket("ws://" + location.host + "/feed?token=${TICKET}");
let stopped;
socket.onmessage = ({ data }) => { if (JSON.parse(data).stop) { stopped = JSON.parse(data).stop; fetch("/seen", { method: "POST" }) } };
new EventSource("/events").onmessage = ({ data }) => data === stopped && console.error("late " + data)</script>`;

/** A click asks over the socket. The page confirms the answer by a request, after which the events come. */
async function feed() {
  const listeners: ServerResponse[] = [];
  const server = createServer(({ url }, response) => {
    if (url === "/events") listeners.push(response.writeHead(200, { "content-type": "text/event-stream" }));
    else response.writeHead(200, { "content-type": "text/html" }).end(url === "/" ? PAGE : "");
    if (url === "/seen") listeners[0].write("data: a\n\ndata: b\n\ndata: c\n\n");
  });
  new WebSocketServer({ server }).on("connection", (socket) =>
    socket.on("message", () => {
      for (const message of [{ n: 1 }, { stop: "b" }, { n: "é" }]) socket.send(JSON.stringify(message));
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

test.skipIf(!installed("chromium"))("a live page's streams are replayed in order, and cut", async () => {
  const isOpen = { type: "waitForExpression", expression: "socket.readyState === 1" };
  const box = scratch({ "steps.json": recordingOf(isOpen, click("button")) });
  const call = ["page", await feed(), "--actions", "steps.json", "--wait", "0.2", "-j", "1", "--max-runs", "25"];
  const { stdout } = await box.run([...call, "--json"]);
  expect(JSON.parse(stdout).failure).toBe("console error: late b");
  expect(JSON.parse(box.read("reduced/feed.json")).filter(({ json }) => json)).toEqual([{ json: { stop: "b" } }]);
  expect(box.read("reduced/events").match(/data: .*/g)).toEqual(["data: b"]);
  for (const name of box.list("reduced")) expect(box.read(`reduced/${name}`)).not.toContain(TICKET);
});

const entry = (url: string, status: number, content: object, more = {}) => ({
  request: { method: "GET", url },
  response: { status, content },
  ...more,
});
const HAR = JSON.stringify({
  log: {
    entries: [
      entry("http://a.test/", 200, { mimeType: "text/html", text: "<p>" }),
      entry("ws://a.test/_next/webpack-hmr", 101, {}, { _webSocketMessages: [] }),
      entry(
        "ws://a.test/feed",
        101,
        {},
        {
          _webSocketMessages: [
            { type: "send", opcode: 1, data: "my token" },
            { type: "send", opcode: 1, data: '{"type":"ping"}' },
            { type: "receive", opcode: 1, data: '{"a":1}' },
            { type: "receive", opcode: 1, data: '{"a": 1.0}' },
            { type: "receive", opcode: 2, data: "Af8=" },
          ],
        },
      ),
      entry(
        "http://a.test/events",
        200,
        { mimeType: "text/event-stream" },
        { _eventSourceMessages: [{ eventName: "row", eventId: "7", data: "a\nb" }] },
      ),
    ],
  },
});

test("a HAR's streams are read without what the page sent, and the result's HAR gives them back", () => {
  const site = siteOf(readHar(HAR, "a.har", "http://a.test/"));
  const [, socket, events] = site.files.map(readableText);
  expect(JSON.parse(socket)).toEqual([
    { after: "send" },
    { json: { a: 1 } },
    { text: '{"a": 1.0}' },
    { bytes: "\x01ÿ" },
  ]);
  expect(events).toBe("event: row\nid: 7\ndata: a\ndata: b\n\n");
  const attached = (name: string) => site.files.filter(({ path }) => path === name).map(bytesOf)[0];
  expect(siteOf(readHar(printHar({ ...site, recording: undefined }), "b.har", undefined, attached))).toEqual(site);
  // With no steps, nothing would make the page send.
  expect(readableText(siteOf(readHar(HAR, "a.har")).files[1])).not.toContain("after");
});
