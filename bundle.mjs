// Joins the command's compiled modules into a few files. To load 500 of them one by one takes a fifth of a second longer.
import { resolve } from "node:path";
import { build } from "rolldown";

/** `watch` finds its files by their places, and has to throw the same class of error as the command catches. */
const LEFT_APART = /\/src\/(?:watch\/watch|report\/errors)\.js$/;
const isPackage = (id) => !/^[./]/.test(id);

await build({
  input: { main: "./dist/src/cli/main.js" },
  platform: "node",
  external: (id, importer) => isPackage(id) || (importer !== undefined && LEFT_APART.test(resolve(importer, "..", id))),
  output: { dir: "dist/src/cli", chunkFileNames: "part-[hash].js" },
});
