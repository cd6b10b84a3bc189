// The code that a traced script starts with. It is ES5, and the script may hide or replace any global that it uses.
import { type Allowance, MARK, TRACE_VARIABLE } from "../../src/passes/probes.js";
import { LONGEST, RECENT, SMALL } from "../shared/probes.js";

/** `HIT(id)` reports that a place is reached, and `GIVE(id, value)` reports the value and returns it. */
export const [HIT, GIVE] = ["coppice$h", "coppice$v"];

/** Defines `write(line)`: to the trace's file under Node, else to the console. */
const WRITER = `
  var node = G.process, console = G.console, log = console && console.log, print = G.print, write;
  try {
    var fs = node.getBuiltinModule ? node.getBuiltinModule("fs") : (node.mainModule || G).require("fs");
    var file = fs.openSync(node.env.${TRACE_VARIABLE}, "a"), writeSync = fs.writeSync;
    write = function (line) { writeSync(file, line + "\\n"); };
  } catch (error) {
    write = function (line) { if (log) log.call(console, line); else print(line); };
  }`;

/** Defines `spell(value, depth)`, which gives a literal in ASCII that is safe inside HTML, or "". It runs no getter. */
const SPELLER = String.raw`
  var O = G.Object, keysOf = O.keys, describe = O.getOwnPropertyDescriptor, prototypeOf = O.getPrototypeOf;
  var quote = G.JSON.stringify, plain = prototypeOf({}), list = prototypeOf([]), pattern = prototypeOf(/a/);
  function escaped(text) {
    return text.replace(/[^ -~]|<(?=[!\/])/g, function (unit) {
      return "\\u" + (65536 + unit.charCodeAt(0)).toString(16).slice(1);
    });
  }
  function spell(value, depth) {
    var type = typeof value;
    if (type === "string") return value.length > ${LONGEST.string} ? "" : escaped(quote(value));
    if (type === "bigint") return value + "n";
    if (value === 0 && 1 / value < 0) return "-0";
    if (value === null || type === "number" || type === "boolean" || type === "undefined") return "" + value;
    if (type !== "object" || depth === ${SMALL.depth}) return "";
    var kind = prototypeOf(value), text = "";
    if (kind === pattern) return escaped("" + value);
    var keys = kind === plain ? keysOf(value) : value;
    if ((kind !== plain && kind !== list) || keys.length > ${SMALL.items}) return "";
    for (var index = 0; index < keys.length; index++) {
      var key = kind === list ? index : keys[index], slot = describe(value, key);
      var item = key in value && !(slot && slot.get) && spell(value[key], depth + 1);
      if (!item || text.length + item.length > ${LONGEST.collection}) return "";
      text += (index ? ", " : "") + (kind === list ? "" : (/^[a-z_]\w*$/i.test(key) ? key : spell(key)) + ": ") + item;
    }
    return kind === list ? "[" + text + "]" : "{" + text + "}";
  }`;

/**
 * Makes the state that all scripts of one program share. Events are written at once, so that a crash loses none. Under
 * Node the last values follow at the exit, in the order that they were given: a long loop may end in the one that matters.
 */
const recording = ({ samples, bytes, repeats = false }: Allowance): string => `
  ${WRITER}
  ${SPELLER}
  var hits = {}, probes = {}, reached = [], room = ${bytes}, clock = 0, busy = false;
  function report(id, probe) {
    busy = true;
    var text = "";
    try {
      if (probe) try { text = " " + (spell(probe.value, 0) || "?"); } catch (error) { text = " ?"; }
      if (!probe || ${repeats} || text !== probe.text) { room -= text.length + 9; write("${MARK}" + id + text); }
      if (probe) { probe.text = text; probe.shown = probe.value; }
    } catch (error) {}
    busy = false;
  }
  report(":");
  function finish() {
    reached.sort(function (a, b) { return a.time - b.time; });
    for (var index = 0; index < reached.length; index++) {
      var probe = reached[index], isRecent = reached.length - index < ${RECENT};
      if ((typeof probe.value !== "object" || probe.value !== probe.shown) && (isRecent || room > 0)) report(probe.id, probe);
      if (isRecent) report(probe.id + (probe.text || " ?"));
    }
  }
  if (node && node.on) node.on("exit", finish);
  else if (${repeats} && G.addEventListener) { G.addEventListener("error", finish); G.addEventListener("unhandledrejection", finish); }
  return {
    hit: function (id) {
      if (busy) return;
      var count = hits[id] = (hits[id] || 0) + 1;
      if (count === 1 || (room > 0 && !(count & (count - 1)))) report(id);
    },
    give: function (id, value) {
      if (busy) return value;
      var probe = probes[id] || (reached[reached.length] = probes[id] = { id: id, left: ${samples}, text: "" });
      var isNew = ${repeats} || !probe.text || value !== probe.value || (typeof value === "object" && value !== null);
      probe.value = value;
      probe.time = clock++;
      if (isNew && room > 0 && probe.left > 0) { probe.left--; report(id, probe); }
      return value;
    }
  };`;

/** Declarations of functions, since a module's code can be called before the module has run. All on one line. */
export const recorderOf = (allowance: Allowance): string =>
  `;function ${HIT}(id) { (coppice$r.state || coppice$r()).hit(id); }
  function ${GIVE}(id, value) { return (coppice$r.state || coppice$r()).give(id, value); }
  function coppice$r() {
    var G = typeof globalThis === "object" ? globalThis : (function () {}).constructor("return this")();
    if (!G.coppice$) G.Object.defineProperty(G, "coppice$", { value: (function () { ${recording(allowance)} })() });
    return coppice$r.state = G.coppice$;
  }`.replace(/\n\s*/g, " ");
