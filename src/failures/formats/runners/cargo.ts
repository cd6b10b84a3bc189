import { rust } from "../rust.js";
import { type FailedTest, leafOf, type Runner, sectionsOf } from "./runner.js";

function failureOf(name: string, body: string): FailedTest {
  const panic = rust(body);
  // A test that returns an error, or that should have panicked, says so last.
  if (!panic?.place) return { name, message: body.trim().split("\n").at(-1) ?? "" };
  const message = `${panic.whole ?? panic.message}\n${panic.more ?? ""}`;
  return { name, message, frames: [{ name: "", ...panic.place }] };
}

/** A documentation test is named by its line, which moves. */
export const cargoTest: Runner = (text) =>
  sectionsOf(text, /^---- (.+?)(?: \(line \d+\))? stdout ----$/gm, /^failures:$/m).map(({ name, body }) =>
    failureOf(leafOf(name, "::"), body),
  );
