// The class that a traced Java file ends with. It names library types in full, so the file's imports do not matter.
import { type Allowance, MARK, TRACE_VARIABLE } from "../../src/passes/probes.js";
import { LONGEST, SMALL } from "../shared/probes.js";

const PRIMITIVES = ["boolean", "byte", "char", "short", "int", "long", "float", "double"];

/** It calls no method that the program could have written. */
const SPELLER = String.raw`
  static String quoted(String text, char quote) {
    StringBuilder quoted = new StringBuilder().append(quote);
    for (char unit : text.toCharArray()) {
      if (unit == quote || unit == '\\') quoted.append('\\').append(unit);
      else quoted.append(unit < 32 ? String.format("\\%03o", +unit) : unit > 126 ? String.format("\\" + "u%04x", +unit) : "" + unit);
    }
    return quoted.append(quote).toString();
  }
  static String spell(Object value, int depth) {
    if (value == null || value instanceof Integer || value instanceof Boolean) return "" + value;
    if (value instanceof String) return ((String) value).length() > ${LONGEST.string} ? null : quoted((String) value, '"');
    if (value instanceof Character) return quoted("" + value, '\'');
    if (value instanceof Byte || value instanceof Short) return (value instanceof Byte ? "(byte)" : "(short)") + value;
    if (value instanceof Long) return value + "L";
    if (value instanceof Double || value instanceof Float)
      return Double.isFinite(((Number) value).doubleValue()) ? value + (value instanceof Float ? "f" : "") : null;
    boolean isList = value.getClass() == java.util.ArrayList.class;
    if (!isList && !value.getClass().isArray() || depth == ${SMALL.depth}) return null;
    int length = isList ? ((java.util.List<?>) value).size() : java.lang.reflect.Array.getLength(value);
    if (length > ${SMALL.items}) return null;
    String items = "";
    for (int index = 0; index < length; index++) {
      String item = spell(isList ? ((java.util.List<?>) value).get(index) : java.lang.reflect.Array.get(value, index), depth + 1);
      if (item == null || items.length() + item.length() > ${LONGEST.collection}) return null;
      items += (index > 0 ? ", " : "") + item;
    }
    return isList ? "new java.util.ArrayList<>(java.util.List.of(" + items + "))" : "new " + value.getClass().getSimpleName() + "{" + items + "}";
  }`;

export const recorderOf = (name: string, { probes, samples, bytes }: Allowance): string => String.raw`
final class ${name} {
  static java.io.PrintStream file;
  static int room = ${bytes};
  static final long[] hits = new long[${probes}], samples = new long[${probes}];
  static final String[] shown = new String[${probes}];
  static void report(String event) {
    if (file == null) {
      try { file = new java.io.PrintStream(new java.io.FileOutputStream(System.getenv("${TRACE_VARIABLE}"), true)); }
      catch (java.io.IOException | NullPointerException error) { file = System.err; }
      file.print("${MARK}:" + java.lang.management.ManagementFactory.getRuntimeMXBean().getName().replaceAll("\\D.*", "") + "\n");
    }
    room -= event.length() + ${MARK.length + 1};
    file.print("${MARK}" + event + "\n");
  }
  ${SPELLER}
  static synchronized void hit(int id) {
    long count = ++hits[id];
    if (count == 1 || room > 0 && (count & count - 1) == 0) report("" + id);
  }
  static synchronized void see(int id, Object value) {
    if (room <= 0 || samples[id]++ >= ${samples}) return;
    String text = spell(value, 0);
    if (text == null) text = "?";
    if (!text.equals(shown[id])) report(id + " " + (shown[id] = text));
  }
  ${["<Value> Value", ...PRIMITIVES].map((type) => `static ${type} give(int id, ${type.replace("<Value> ", "")} value) { see(id, value); return value; }`).join("\n  ")}
}`;
