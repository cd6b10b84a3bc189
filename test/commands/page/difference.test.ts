import { describe, expect, test } from "vitest";
import { installed } from "../../support/browsers.js";
import { scratch } from "../../support/cli.js";

const CALL = ["page", "a.html", "--differs-from", "firefox", "--jobs", "1", "--wait", "0", "--json"];
const ALWAYS_DIFFER =
  "<p><span>Some text</span><p><input> <select><option>One</select> <textarea></textarea> <img alt=gone><p style=display:flex><a><input style=width:100%></a></p>";

describe.skipIf(!installed("chromium") || !installed("firefox"))("between Chromium and Firefox", () => {
  test("an element without an id keeps its difference, and the report shows it before and after", async () => {
    const cell = '<table><td style="height: 1px"><div class=fill></div><td><div style="height: 112px"></div></table>';
    const box = scratch({ "a.html": `<!doctype html><style>.fill { height: 100% }</style>${ALWAYS_DIFFER}${cell}` });
    const { stdout, stderr } = await box.run([...CALL, "--target-size", "260", "--report", "r.html"]);
    expect(JSON.parse(stdout)).toMatchObject({
      failure: expect.stringMatching(/^div.fill: its height is 112 px in Chromium and [01] px in Firefox$/),
      fromDisk: true,
    });
    expect(stderr).toMatch(/in the result:\n {2}div#bug: its height is \d+ px in Chromium and [01] px in Firefox/);
    expect(box.read("r.html").match(/(?<=base64,iVBOR[^>]*><figcaption>)\w+, in \w+/g)).toEqual([
      "Before, in Chromium",
      "Before, in Firefox",
      "After, in Chromium",
      "After, in Firefox",
    ]);
  });

  test("fonts and form controls are no difference, so that the pixels have their turn", async () => {
    const box = scratch({ "a.html": `<!doctype html><div style="border: 20px ridge #123"></div>${ALWAYS_DIFFER}` });
    const { stdout } = await box.run([...CALL, "--max-runs", "2"]);
    expect(JSON.parse(stdout).failure).toMatch(/^div: \d+ pixels differ between Chromium and Firefox$/);
  });
});
