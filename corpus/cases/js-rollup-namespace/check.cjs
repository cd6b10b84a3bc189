// Exits 0 if project/main.js prints something when the fixed Rollup bundles it, and nothing when the faulty one does.
const { join } = require("node:path");
const { runInNewContext } = require("node:vm");

async function linesPrinted(release) {
  const { rollup } = require(join(process.env.CASE_TOOLS, "node_modules", release));
  const bundle = await rollup({
    input: "project/main.js",
    onwarn(warning) {
      if (!["EMPTY_BUNDLE", "CIRCULAR_DEPENDENCY", "THIS_IS_UNDEFINED"].includes(warning.code))
        throw new Error(warning.message);
    },
  });
  const { output } = await bundle.generate({ format: "iife", name: "bundle" });
  let lines = 0;
  runInNewContext(output[0].code, { console: { log: () => lines++ } }, { timeout: 2000 });
  return lines;
}

async function showsBug() {
  return (await linesPrinted("rollup-3.7.4")) === 0 && (await linesPrinted("rollup-3.7.5")) > 0;
}

showsBug().then(
  (shows) => process.exit(shows ? 0 : 1),
  () => process.exit(1),
);
