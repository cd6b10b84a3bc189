import { type Format, formatOf } from "../format.js";
import { codePlace, type Frame, placeIn } from "../frames.js";
import { functionName } from "../native-frames.js";

/** `V  [libjvm.so+0xed2f94]  Name+0x124` for native code, or `J 12 c2 Class.method()V …` and `j  Class.method()V+5`. */
function problematicFrame(text: string): Frame[] {
  const line = /^# Problematic frame:\n# (.*)/m.exec(text)?.[1] ?? "";
  const [, file, offset = "", name = ""] = /^\w +\[(.+?)\+(0x[\da-f]+)\] *(.*?)(?:\+0x[\da-f]+)?$/.exec(line) ?? [];
  if (file !== undefined) return [{ name: functionName(name), ...codePlace(file, offset) }];
  // Java code may be the input's, so its offsets may move.
  const method = /([\w$.<>]+)\(|~(\S+)/.exec(line)?.slice(1).join("");
  return method ? [{ name: method, file: "", label: "" }] : [];
}

export const jvm: Format = formatOf(
  "JVM fatal error",
  /^# A fatal error has been detected by the Java Runtime Environment:\n#\n# +(.*?)(?: at pc=.*|, pid=.*)?\n(?:# +(\S.*))?/m,
  ([, kind = ""], rest) => ({ place: placeIn(kind), frames: problematicFrame(rest) }),
);
