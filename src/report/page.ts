import { HIGHLIGHT_STYLE, highlighted } from "./highlight.js";
import { portableLine, portablePath, withoutLocalFolders } from "./local-paths.js";
import { labelOf, markdown } from "./markdown.js";
import { maskNotice } from "./mask.js";
import { REPORT_COLOURS, REPORT_START } from "./recognize.js";
import { type Account, confirmation, headline, type Screenshot, type Shown } from "./summary.js";
import { type Span, survivors } from "./survivors.js";
import { clipped, count, escapeHtml, MOST_CHARACTERS, terminalSafe } from "./text.js";

/** How much removed text stays in view on each side of what survived. */
const CONTEXT = 240;
/** What fits in two lines of a heading. */
const LONGEST_TITLE = 140;
const CHART = { width: 720, height: 220, left: 80, right: 16, top: 12, bottom: 28 };

const STYLE = `
${REPORT_COLOURS}
@media (prefers-color-scheme: dark) { :root { --quiet: #a3abb5; --panel: #20231f; --line: #6fce82; --mark: #24552c; } }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; line-height: 1.3; overflow-wrap: anywhere; }
.lead { color: var(--quiet); }
.file > summary { font: 600 0.9rem/2.2 ui-monospace, monospace; }
h2 { font-size: 1.15rem; margin: 2rem 0 0.5rem; }
h3 { font: 600 0.9rem ui-monospace, monospace; margin: 0.75rem 0 0.25rem; }
pre, .original, textarea { font: 13px/1.45 ui-monospace, monospace; background: var(--panel); margin: 0; padding: 0.75rem;
  border: 0; border-radius: 6px; white-space: pre-wrap; tab-size: 4; overflow-wrap: anywhere; max-height: 36rem; overflow: auto; }
textarea { box-sizing: border-box; width: 100%; color: inherit; }
.original { color: var(--quiet); }
mark { background: var(--mark); color: CanvasText; font-weight: 600; }
summary { font: italic 13px/2 system-ui, sans-serif; cursor: pointer; }
.figures { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; }
figure { margin: 0; font-size: 13px; color: var(--quiet); }
img { display: block; box-sizing: border-box; max-width: 100%; margin-bottom: 0.25rem; border: 1px solid var(--quiet); border-radius: 6px; }
ul { margin: 0; padding-left: 1.25rem; }
svg { width: 100%; font-size: 12px; fill: var(--quiet); }
svg path { fill: none; stroke: var(--line); stroke-width: 2; }
svg line { stroke: var(--quiet); stroke-opacity: 0.25; }`;

const text = (content: string): string => escapeHtml(terminalSafe(content));

export { text as htmlText };

export const block = (content: string): string => `<pre>\n${text(clipped(content))}</pre>`;
export const section = (title: string, body: string | undefined): string => (body ? `<h2>${title}</h2>\n${body}` : "");

/** Size against runs, on a logarithmic scale. */
function chart({ curve, runs: latestRuns, earlierRuns, unit }: Account): string {
  const runs = earlierRuns + latestRuns;
  const { width, height, left, right, top, bottom } = CHART;
  const decades = Math.ceil(Math.log10(curve.reduce((most, [, size]) => Math.max(most, size), 10)));
  const x = (run: number): string => (left + ((width - left - right) * run) / (runs || 1)).toFixed(1);
  const y = (size: number): string =>
    (top + (height - top - bottom) * (1 - Math.log10(Math.max(size, 1)) / decades)).toFixed(1);
  const grid = Array.from({ length: decades + 1 }, (_, power) => 10 ** power).map(
    (size) =>
      `<line x1="${left}" x2="${width - right}" y1="${y(size)}" y2="${y(size)}"/>` +
      `<text x="${left - 8}" y="${y(size)}" dy="4" text-anchor="end">${size.toLocaleString("en-US")}</text>`,
  );
  const steps = curve.map(([run, size]) => `H${x(run)}V${y(size)}`).join("");
  return `<svg viewBox="0 0 ${width} ${height}" role="img" aria-label="Size in ${unit}s against test runs">
${grid.join("\n")}
<path d="M${x(0)},${y(curve[0]?.[1] ?? 0)}${steps}H${x(runs)}"/>
<text x="${left}" y="${height - 6}">0</text>
<text x="${width - right}" y="${height - 6}" text-anchor="end">${count(runs, "run")}</text>
</svg>`;
}

/** The original with the spans marked, and each long stretch between them folded. */
function marked(original: string, spans: readonly Span[], room: { characters: number }): string {
  const removed = (start: number, end: number): string => {
    const gap = original.slice(start, end);
    if (gap.length < 3 * CONTEXT) return text(gap);
    const from = start === 0 ? 0 : gap.lastIndexOf("\n", CONTEXT) + 1 || CONTEXT;
    const to =
      end === original.length ? gap.length : gap.indexOf("\n", gap.length - CONTEXT) + 1 || gap.length - CONTEXT;
    const fits = to - from <= room.characters;
    if (fits) room.characters -= to - from;
    const folded = fits ? text(gap.slice(from, to)) : "Too long for this page.";
    const label = `<summary>${count(to - from, "character")} removed</summary>`;
    return `${text(gap.slice(0, from))}<details>${label}${folded}</details>${text(gap.slice(to))}`;
  };
  const pieces = spans.map(
    ([start, end], index) =>
      `${removed(spans[index - 1]?.[1] ?? 0, start)}<mark>${text(original.slice(start, end))}</mark>`,
  );
  return `<div class="original">${pieces.join("")}${removed(spans.at(-1)?.[1] ?? 0, original.length)}</div>`;
}

const figure = ({ caption, png }: Screenshot): string =>
  `<figure><img src="data:image/png;base64,${text(png)}" alt=""><figcaption>${text(caption)}</figcaption></figure>`;

/** The programs that ran, with their versions. */
export const versions = ({ tools = [] }: Account): string =>
  section("Versions", `<ul>${tools.map((tool) => `<li>${text(tool)}</li>`).join("")}</ul>`);

/** A page that has no script and loads nothing. The title is text, and the body is markup. */
export function htmlPage(title: string, body: string, moreStyle = ""): string {
  return `${REPORT_START}img-src data:; style-src 'unsafe-inline'">
<title>${text(title)}</title>
<style>${STYLE}${moreStyle}</style>
<h1>${text(title)}</h1>
${[...maskNotice(body).map((notice) => `<p>${notice}</p>`), body].join("\n")}
</html>
`;
}

/** A failure's first line may only say what kind it is, so the next goes with it. */
function titleOf(failure: string): string {
  const words = failure
    .split("\n", 2)
    .map((line) => line.trim().replace(/:$/, ""))
    .filter(Boolean)
    .join(": ");
  const short = words.length > LONGEST_TITLE ? `${words.slice(0, LONGEST_TITLE).replace(/ \S*$/, "")}…` : words;
  return short.replace(/^[a-z]+\b(?= |:)/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

function listed(file: Shown, account: Account): string {
  const [label, coloured] = [text(labelOf(file, account)), highlighted(terminalSafe(file.text), file.path)];
  const code = coloured === undefined ? block(file.text) : `<pre>\n${coloured}</pre>`;
  return file.isFolded
    ? `<details class="file"><summary>${label}</summary>${code}</details>`
    : `<h3>${label}</h3>${code}`;
}

/** The page of `--report`. */
export function reportPage(account: Account): string {
  const { original = [], result = [], failure, reproduce, details = [], screenshots = [], otherCrashes } = account;
  const room = { characters: MOST_CHARACTERS };
  const originals = original.map(({ path, text: before, survived }) => {
    const after = (result.find((file) => file.path === path) ?? (original.length === 1 ? result[0] : undefined))?.text;
    const spans = survived ?? (after ? survivors(before, after.slice(0, MOST_CHARACTERS)) : []);
    const fate = after !== undefined ? "" : spans.length > 0 ? " (inlined)" : " (not needed)";
    return `<h3>${text(portablePath(path))}${fate}</h3>${marked(before, spans, room)}`;
  });
  const subject = account.subject ?? (result.length === 1 ? portablePath(result[0]?.path ?? "") : "the input");
  const body = [
    `<p class="lead">A reduction of ${text(subject)}. ${text(headline(account))} ${text(confirmation(account))}</p>`,
    section("Failure", failure && block(withoutLocalFolders(failure))),
    section("Result", result.map((file) => listed(file, account)).join("\n")),
    section("Steps", account.steps && block(account.steps.trimEnd())),
    section("To reproduce", reproduce && block(portableLine(reproduce))),
    section("The original's stack", account.stack && block(withoutLocalFolders(account.stack))),
    ...details.map((detail) =>
      section(
        text(detail.title),
        block(withoutLocalFolders((original.length > 0 && detail.privateText) || detail.text)),
      ),
    ),
    section(
      "Screenshots",
      screenshots.length > 0 ? `<div class="figures">${screenshots.map(figure).join("\n")}</div>` : "",
    ),
    versions(account),
    section("The original, with what survived marked", originals.join("\n")),
    section(
      "Other crashes",
      otherCrashes
        .map(({ path, signature }) => `<h3>${text(portablePath(path))}</h3>${block(withoutLocalFolders(signature))}`)
        .join("\n"),
    ),
    section(
      "Markdown for a bug tracker",
      `<textarea readonly rows="8" aria-label="Markdown for a bug tracker">\n${text(markdown(account))}</textarea>`,
    ),
    section(`Size in ${account.unit}s`, chart(account)),
  ];
  const title = failure ? titleOf(withoutLocalFolders(failure)) : `Reduction of ${subject}`;
  return htmlPage(title, body.filter(Boolean).join("\n"), HIGHLIGHT_STYLE);
}
