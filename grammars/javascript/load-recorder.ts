// Tells the scripts that Node executes from those that a tool only reads.

const VARIABLE = "COPPICE_LOADED";
/** Node's ten frames seldom reach from a library's fault to the user's call. */
const FRAMES = 50;

/**
 * A script for `--require`, which adds the address of each script that V8 compiles to the file that a variable names. The
 * debugger hears of them all, whether `require`, `import` or a test runner's own loader brings them.
 */
export const LOAD_RECORDER = {
  variable: VARIABLE,
  script: `try {
  const { appendFileSync } = require("fs");
  const [log, session] = [process.env.${VARIABLE}, new (require("inspector").Session)()];
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    if (/^(?:file:|\\/)/.test(url)) appendFileSync(log, url + "\\n");
  });
  session.post("Debugger.enable");
  session.post("Debugger.setSkipAllPauses", { skip: true });
  Error.stackTraceLimit = ${FRAMES};
} catch {}
`,
} as const;
