import { PassThrough } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { decode, encode } from "../../../src/executors/worker/codec.js";
import { History } from "../../../src/executors/worker/deltas.js";
import { Line, MARKS } from "../../../src/executors/worker/line.js";

const SEEDED = { seed: 17, numRuns: 100 };
const bytes = (maxLength: number) => fc.uint8Array({ maxLength, size: "max" }).map((array) => Buffer.from(array));

function ends() {
  const [sent, received] = [new PassThrough(), new PassThrough()];
  const heard = { messages: [], texts: [], breaks: [] };
  const listener = {
    onMessage: (message) => heard.messages.push(message),
    onText: (text) => heard.texts.push(text),
    onBreak: (why) => heard.breaks.push(why),
  };
  const marks = { incoming: MARKS.toWorker, outgoing: MARKS.fromWorker };
  const near = new Line({ input: new PassThrough(), output: sent, marks }, listener);
  const swapped = { incoming: marks.outgoing, outgoing: marks.incoming };
  const far = new Line({ input: received, output: new PassThrough(), marks: swapped }, listener);
  const linesOf = (message) => {
    near.send(message);
    return sent.read().toString().trimEnd().split("\n");
  };
  return { far, received, heard, linesOf };
}

test("plain data comes back as it was", () => {
  const leaf = fc.oneof(
    bytes(20),
    fc.string({ unit: "binary" }),
    fc.constantFrom(undefined, null, Infinity, 1.5, /a$/m, "\udc80"),
  );
  const { data } = fc.letrec((tie) => ({
    data: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie("data")),
      fc.dictionary(fc.constantFrom("b", "a", "10", "2"), tie("data"), { noNullPrototype: true }),
      fc.array(fc.tuple(fc.string(), tie("data"))).map((entries) => new Map(entries)),
    ),
  }));
  fc.assert(
    fc.property(data, (value) => void expect(decode(encode(value))).toStrictEqual(value)),
    SEEDED,
  );
  expect(() => encode({ until() {} })).toThrow("function");
});

test("after the first request, each cut of it costs a few bytes, whatever was cut before", () => {
  const cuts = fc.array(fc.tuple(fc.nat(20_000), fc.nat(20_000)), { minLength: 2 });
  const whole = Buffer.from(Array.from({ length: 4000 }, (_, index) => (index * 7919) % 100_003).join());
  fc.assert(
    fc.property(cuts, (spans) => {
      const [near, far] = [new History(), new History()];
      expect(far.requestOf(near.deltaOf(whole)).equals(whole)).toBe(true);
      for (const [start, length] of spans) {
        const request = Buffer.concat([whole.subarray(0, start), Buffer.from("0"), whole.subarray(start + length)]);
        const delta = near.deltaOf(request);
        expect(encode(delta).length).toBeLessThan(150);
        expect(far.requestOf(delta).equals(request)).toBe(true);
      }
    }),
    { ...SEEDED, numRuns: 20 },
  );
});

test("a message outlasts banners, labels, an echo and CRLF, in lines that srun does not split", async () => {
  await fc.assert(
    fc.asyncProperty(bytes(5000), fc.string(), async (message, noise) => {
      const { received, heard, linesOf } = ends();
      for (const line of linesOf(message)) {
        expect(line.length).toBeLessThan(1000);
        received.write(`${noise}\n${MARKS.toWorker}echo.\r\n0: ${line.slice(0, 5)}`);
        received.write(`${line.slice(5)}\r\n`);
      }
      await nextTurn();
      expect(heard.messages).toEqual([message]);
      expect(new Set(heard.texts)).toEqual(new Set([noise.trimEnd()]));
    }),
    SEEDED,
  );
});

test("a message that was changed on the way is never believed", async () => {
  const { received, heard, linesOf } = ends();
  const [line] = linesOf({ status: 0 });
  received.write(`${line.slice(0, 20)}${line[20] === "A" ? "B" : "A"}${line.slice(21)}\n`);
  await nextTurn();
  expect(heard).toMatchObject({ messages: [], breaks: [expect.stringContaining("changed")] });
});

test("heartbeats keep a line open, and a banner does not", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const { far, received, heard } = ends();
  far.keepAlive(10);
  const hearForAWhile = async (text) => {
    for (let second = 0; second < 15; second++) {
      received.write(text);
      await nextTurn();
      vi.advanceTimersByTime(1000);
    }
  };
  await hearForAWhile(`${MARKS.fromWorker}.\n`);
  expect(heard.breaks).toEqual([]);
  await hearForAWhile("hello\n");
  expect(heard.breaks[0]).toContain("silent");
});
