// Scripts that esbuild 0.11.5 minifies wrongly, where the wrong value passes through a library before it is printed.
// Each trigger is planted: esbuild turns the condition `a && (b(), false)` into `a, b()`.
import { readFileSync } from "node:fs";
import { type Packages, packagePath } from "../packages.js";

export const PACKAGES: Packages = {
  npm: {
    "esbuild-linux-64-0.11.5": "npm:esbuild-linux-64@0.11.5",
    "js-yaml-4.1.0": "npm:js-yaml@4.1.0",
    "marked-12.0.2": "npm:marked@12.0.2",
    "moment-2.29.4": "npm:moment@2.29.4",
  },
};

/** A library that fills `module.exports`, as the value of a variable. */
const bundled = (name: string, file: string): string => `var ${name} = (function () {
var module = { exports: {} }, exports = module.exports;
${readFileSync(packagePath(file), "utf8")}
return module.exports;
})();
`;

function planted(text: string, anchor: string, addition: string): string {
  if (!text.includes(anchor)) throw new Error(`anchor not found: ${anchor}`);
  return text.replace(anchor, () => addition + anchor);
}

/** The trigger is in the driver, and the value goes in inside an object. */
const yaml = (): string => `${bundled("yaml", "js-yaml-4.1.0/dist/js-yaml.js")}
var settings = { name: "web", retries: 3, audit: [] };
function audit(entry) { settings.audit.push(entry); }
function configure(options) {
  if (options.verbose && (audit("verbose"), false)) settings.retries = 0;
  return settings;
}
var text = yaml.dump({ service: configure({ verbose: false }) });
console.log(JSON.stringify(yaml.load(text)));
`;

/** The trigger is in a loop of the driver, and the value is a number that becomes a date. */
const moment = (): string => `${bundled("moment", "moment-2.29.4/moment.js")}
var delay = 0;
var tasks = [{ late: true, days: 2 }, { late: true, days: 1 }, { late: false, days: 5 }];
for (var i = 0; i < tasks.length; i++) {
  var label = tasks[i].late && (delay += tasks[i].days, false) ? "late" : "due";
}
console.log(label, moment.utc("2020-02-27").add(delay, "days").format("dddd, MMMM Do YYYY"));
`;

/** The trigger is deep in the library, so the input has to get there too. */
const marked = (): string => `${planted(
  bundled("marked", "marked-12.0.2/lib/marked.umd.js"),
  "let text = cap[2].trim();",
  "if (cap[1].length > 2 && (this.options.deepHeadings.push(cap[2]), false)) return;\n",
)}
var deepHeadings = [];
var page = marked.parse("# Title\\n\\nSome *text*.\\n\\n### Detail\\n\\n- one\\n- two\\n", { deepHeadings: deepHeadings });
console.log(page + marked.parseInline("**" + deepHeadings.join("**, **") + "**"));
`;

export const LIBRARIES: Readonly<Record<string, () => string>> = { yaml, moment, marked };
