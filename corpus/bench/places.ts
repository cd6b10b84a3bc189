// Inputs of which much must stay: a test wants each of many strings, scattered evenly through the file.
import { readFile } from "node:fs/promises";
import type { Job } from "./measure.js";
import { install, packagePath } from "./packages.js";

const keptString = (index: number): string => `"keep-${index}-here"`;

/** The test counts the strings, so it costs next to nothing. */
const jobOf = (text: string, places: number): Job => ({
  file: "input.js",
  input: Buffer.from(text),
  test: `[ "$(grep -ao 'keep-[0-9]*-here' input.js | sort -u | grep -cx 'keep-[0-9]\\{4\\}-here')" = ${places} ]`,
});

/** Numbers of four digits, so that no string is a part of another. */
const FIRST_NUMBER = 1000;

/** Like functions, of which `places` hold a string that must stay. */
export function generatedFunctions(functions: number, places: number): Job {
  const step = Math.floor(functions / places);
  const lines = Array.from({ length: functions }, (_, n) => {
    const isKept = n % step === step >> 1 && n < step * places;
    const label = isKept ? keptString(FIRST_NUMBER + Math.floor(n / step)) : `"other-${n}"`;
    return `function f${n}(a, b) {\n  var sum = a * ${n} + b;\n  if (sum > ${n % 97}) log(${label}, sum);\n  return sum - ${n % 13};\n}\n`;
  });
  return jobOf(lines.join(""), places);
}

/** A megabyte of real libraries, with a statement that must stay before `places` of its `return` statements. */
export async function realLibraries(places: number): Promise<Job> {
  await install({
    npm: {
      "lodash-4.17.21": "npm:lodash@4.17.21",
      "moment-2.29.4": "npm:moment@2.29.4",
      "jquery-3.7.1": "npm:jquery@3.7.1",
    },
  });
  const files = ["lodash-4.17.21/lodash.js", "moment-2.29.4/moment.js", "jquery-3.7.1/dist/jquery.js"];
  const text = (await Promise.all(files.map((file) => readFile(packagePath(file), "utf8")))).join("\n");
  const anchor = /(?<=[{;]\n[ \t]+)(?=return )/g;
  const step = Math.floor((text.match(anchor) ?? []).length / places);
  let met = 0;
  const planted = text.replace(anchor, () => {
    const n = met++;
    return n % step === 0 && n < step * places ? `log(${keptString(FIRST_NUMBER + n / step)}); ` : "";
  });
  return jobOf(planted, places);
}
