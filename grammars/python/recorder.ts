// The statement that a traced module starts with. It adds no name to the module: the probes call two new built-ins.
import { type Allowance, MARK, TRACE_VARIABLE } from "../../src/passes/probes.js";
import { LONGEST, RECENT, SMALL } from "../shared/probes.js";

/** `HIT(id)` reports that a place is reached and returns `id`. `GIVE(id, value)` reports the value and returns it. */
export const [HIT, GIVE] = ["_coppice_hit", "_coppice_give"];

/** Defines `spell(value, depth)`, which gives a literal in ASCII, or "". It runs no code of the program. */
const SPELLER = `
def spell(value, depth):
  kind = type(value)
  if kind is str or kind is bytes: return ascii(value) if len(value) <= ${LONGEST.string} else ""
  if value is None or kind is bool or (kind is int or kind is float) and abs(value) < 1e300: return repr(value)
  if not (kind is list or kind is tuple or kind is dict) or depth == ${SMALL.depth} or len(value) > ${SMALL.items}: return ""
  parts = [*value, *value.values()] if kind is dict else value
  text = ascii(value) if all(spell(part, depth + 1) for part in parts) else ""
  return text if len(text) <= ${LONGEST.collection} else ""`;

/** Events are written at once, so that a crash loses none. The last values follow at the exit, in their order. */
const recording = ({ samples, bytes, repeats }: Allowance): string => `
import atexit, builtins, os
path = os.environ.get("${TRACE_VARIABLE}")
file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT) if path else 2
hits, left, shown, latest, room, write = {}, {}, {}, {}, ${bytes}, os.write
${SPELLER}
def report(event):
  global room
  try: room -= write(file, ("${MARK}%s\\n" % event).encode())
  except OSError: pass
def hit(id):
  count = hits[id] = hits.get(id, 0) + 1
  if count == 1 or room > 0 and not count & count - 1: report(id)
  return id
def give(id, value):
  text = "%d %s" % (id, spell(value, 0) or "?")
  latest.pop(id, 0)
  latest[id] = text
  if ${repeats ? "" : "shown.get(id) != text and "}room > 0 and left.setdefault(id, ${samples}):
    left[id] -= 1
    shown[id] = text
    report(text)
  return value
@atexit.register
def finish():
  for back, (id, text) in zip(range(len(latest), 0, -1), list(latest.items())):
    if back <= ${RECENT} or room > 0 and shown.get(id) != text: report(text)
builtins.${HIT}, builtins.${GIVE} = hit, give
report(":%d" % os.getpid())`;

export const recorderOf = (allowance: Allowance): string =>
  `"${HIT}" in __import__("builtins").__dict__ or __import__("builtins").exec(${JSON.stringify(recording(allowance))}, {})`;
