import { expect, test } from "vitest";
import { withSetUp } from "../../../src/commands/reduce/project/set-up.js";

const command = "/usr/bin/python3.11 -m pytest";

test("a Python that is named by its whole path makes the environment, and the command then runs in that", () => {
  expect(withSetUp({ requirements: ["pytest==7.2.1"], environment: undefined, configure: [] }, [command])).toEqual([
    "/usr/bin/python3.11 -m venv .venv && . .venv/bin/activate",
    "pip install -r requirements.txt",
    "python3.11 -m pytest",
  ]);
});

test("with nothing to install, the command stays as it is", () => {
  expect(withSetUp({ requirements: [], environment: undefined, configure: [] }, [command])).toEqual([command]);
});
