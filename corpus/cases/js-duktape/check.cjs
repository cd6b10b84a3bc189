// Interesting iff input.js, which must be ES5, ends well in Duktape and in V8 and prints something else in each,
// and Duktape agrees with V8 once every left operand is copied first. That keeps other differences out.
const { execFileSync } = require("node:child_process");
const vm = require("node:vm");
const source = require("node:fs").readFileSync("input.js", "utf8");

/** Writes `x + y` as `[x][0] + y`, for every binary operator. */
function copyOperands(text) {
  const operands = [];
  const pending = [require(`${process.env.CASE_TOOLS}/node_modules/acorn-8.11.3`).parse(text, { ecmaVersion: 5 })];
  for (const node of pending) {
    if (node.type === "BinaryExpression" && node.left.type === "Identifier") operands.push(node.left);
    pending.push(...Object.values(node).filter((child) => child !== null && typeof child === "object"));
  }
  let output = "";
  let done = 0;
  for (const { start, end, name } of operands.sort((a, b) => a.start - b.start)) {
    output += `${text.slice(done, start)}[${name}][0]`;
    done = end;
  }
  return output + text.slice(done);
}

// Duktape's shell gives scripts no file or network access.
function inDuktape(input) {
  return execFileSync("duk", ["--run-stdin"], { input, encoding: "utf8", timeout: 1000, stdio: "pipe" });
}

// print is made inside the sandbox, so the candidate is handed no object of this realm.
function inV8(text) {
  const context = vm.createContext(Object.create(null));
  const printed = vm.runInContext(
    "{ let all = ''; globalThis.print = (...values) => { all += values.map(String).join(' ') + '\\n'; }; () => all }",
    context,
  );
  vm.runInContext(text, context, { timeout: 1000, displayErrors: false });
  return printed();
}

let status = 1;
try {
  const wrong = inDuktape(source);
  const right = inV8(source);
  if (wrong !== right && inDuktape(copyOperands(source)) === right) status = 0;
} catch {}
process.exit(status);
