// Exits 0 if V8 finds a stray `...` in the faulty esbuild's bundle of project/main.js, and parses the fixed one's.
// Neither bundle is run.
const { execFileSync } = require("node:child_process");
const { join } = require("node:path");
const { Script } = require("node:vm");

// Before a comma, V8 takes the dots for a rest parameter.
const STRAY_DOTS = ["Unexpected token '...'", "Rest parameter must be last formal parameter"];

/** V8's complaint about the release's bundle, if it has one. Throws if there is no bundle. */
function syntaxErrorOf(release) {
  const esbuild = join(process.env.CASE_TOOLS, "node_modules", `esbuild-linux-64-${release}`, "bin", "esbuild");
  const bundle = execFileSync(esbuild, ["project/main.js", "--bundle", "--minify"], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: 20000,
  });
  try {
    new Script(bundle);
    return undefined;
  } catch (error) {
    return error.message;
  }
}

try {
  process.exit(STRAY_DOTS.includes(syntaxErrorOf("0.14.53")) && syntaxErrorOf("0.14.54") === undefined ? 0 : 1);
} catch {
  process.exit(1);
}
