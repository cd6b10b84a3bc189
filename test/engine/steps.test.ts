import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Cache } from "../../src/engine/cache.js";
import { drive } from "../../src/engine/drive.js";
import { Engine } from "../../src/engine/engine.js";
import { reduce } from "../../src/index.js";

const attempt = (candidate, next = [], isProvisional = false) => ({
  candidate,
  pass: "p",
  chance: 0.5,
  isProvisional,
  ifShows: () => next,
});

/** The candidates whose outcomes counted, in order. Those that start with a capital show the bug. */
async function heard(search, jobs, answer = async () => "") {
  const order = [];
  const judge = async ({ candidate }) => (/^[A-Z]/.test(candidate) ? "shows" : "gone");
  await drive(search, { jobs: () => jobs, judge, answer, onOutcome: ({ candidate }) => void order.push(candidate) });
  return order.join(" ");
}

const detour = (budget, inside) => [{ ...attempt("Grown", inside), kind: "detour", budget }, attempt("back")];

test.each([1, 4])("with %i jobs, a detour is left when its budget is spent, and kept once it pays", async (jobs) => {
  expect(await heard(detour(2, [attempt("a"), attempt("b"), attempt("Late")]), jobs)).toBe("Grown a b back");
  expect(await heard(detour(9, [attempt("Still", [attempt("a")], true)]), jobs)).toBe("Grown Still a back");
  expect(await heard(detour(1, [attempt("Paid", [attempt("a"), attempt("b")])]), jobs)).toBe("Grown Paid a b");
});

test.each([1, 4])("with %i jobs, a round tells which of its trials held", async (jobs) => {
  const round = (...names) => ({
    kind: "round",
    trials: names.map((name) => ({ chance: 0.5, make: () => attempt(name) })),
    ifAnyShows: (held) => [attempt(held.map(Number).join(""))],
  });
  expect(await heard([round("a", "b"), round("c", "D", "E"), attempt("never")], jobs)).toBe("a b c D E 011");
});

test("a search goes on with the answer to its question", async () => {
  const question = { kind: "question", topic: "size", candidate: "abc", ifAnswered: (answer) => [attempt(answer)] };
  expect(await heard([question], 4, async ({ topic, candidate }) => `${topic}=${candidate.length}`)).toBe("size=3");
});

test.each([
  [false, true],
  [true, false],
])("where a question waits its turn (%s), a spare job goes past it (%s)", async (waitsItsTurn, isPassed) => {
  let passed = false;
  const ifAnswered = () => {
    passed = true;
    return [];
  };
  const search = [attempt("holds"), { kind: "question", topic: "", candidate: "", waitsItsTurn, ifAnswered }];
  await drive(search, { jobs: () => 4, judge: () => sleep(100, "shows"), onOutcome() {} });
  expect(passed).toBe(isPassed);
});

test("a fact is asked for once, and a call that has the same memory does not ask again", async () => {
  const engine = new Engine({ jobs: 2 });
  let asked = 0;
  const factIn = (cache) => cache.fact("key", () => sleep(1, `answer ${++asked}`), engine.signal);
  const first = new Cache(engine, async () => "gone");
  const later = new Cache(new Engine({ jobs: 1, memory: engine.memory }), async () => "gone");
  expect([...(await Promise.all([factIn(first), factIn(first)])), await factIn(later)]).toEqual(
    Array(3).fill("answer 1"),
  );
});

test("where many places must stay, many runs go at once, and the bytes are those of one job", async () => {
  const kept = Array.from({ length: 24 }, (_, n) => `"k${n}"`);
  const input = Array.from(
    { length: 240 },
    (_, n) => `function f${n}() { use(${n % 10 === 3 ? kept[(n - 3) / 10] : n}); }\n`,
  ).join("");
  const shows = (text) => kept.every((word) => text.includes(word));
  const one = await reduce(input, { language: "js", test: shows });
  let [running, most] = [0, 0];
  const slowly = async (text) => {
    most = Math.max(most, ++running);
    await sleep(5 + (text.length % 7));
    running--;
    return shows(text);
  };
  const many = await reduce(input, { language: "js", test: slowly, jobs: 32 });
  expect(many.result).toBe(one.result);
  expect(one.result.replace(/\s/g, "").length).toBeLessThan(1.3 * kept.join("").length);
  expect(most).toBeGreaterThan(8);
});
