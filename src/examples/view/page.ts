// The page of `--report`: the graph, and each operator's rows.
import { type Edge, Graph, layout } from "@dagrejs/dagre";
import { htmlPage, htmlText } from "../../report/page.js";
import { count } from "../../report/text.js";
import { type Findings, missLines, scoreLines, type Table, verdictText } from "./account.js";

const BOX = { width: 250, height: 118, rows: 4, characters: 32 };
const MOST_ROWS = 200;

const STYLE = `
.graph, .rows { overflow-x: auto; }
.graph svg { width: auto; display: block; margin: auto; font: 12px ui-monospace, monospace; }
.graph rect { fill: var(--panel); stroke: var(--line); stroke-width: 1.5; }
.graph .missed rect { stroke: #d1492e; stroke-dasharray: 6 3; }
.graph .name { fill: CanvasText; font-weight: 600; }
table { border-collapse: collapse; font: 13px ui-monospace, monospace; margin: 0.5rem 0; }
th, td { border: 1px solid #8885; padding: 0.2rem 0.6rem; text-align: left; }
.made-up { background: var(--mark); }
li.missed { color: #d1492e; }`;

const clipped = (text: string): string =>
  htmlText(text.length > BOX.characters ? `${text.slice(0, BOX.characters - 1)}…` : text);
const isMissed = ({ cases }: Table): boolean => cases.some(({ status }) => status !== "covered");

function box(table: Table, index: number, x: number, y: number): string {
  const { alias, operator, rows } = table;
  const lines = rows.slice(0, BOX.rows).map(({ cells, madeUp }) => `${madeUp ? "*" : ""}(${cells.join(",")})`);
  if (rows.length > BOX.rows) lines[BOX.rows - 1] = `and ${count(rows.length - BOX.rows + 1, "more row")}`;
  return `<a href="#operator-${index}"${isMissed(table) ? ' class="missed"' : ""}>
<rect x="${x}" y="${y}" width="${BOX.width}" height="${BOX.height}" rx="6"/>
<text class="name" x="${x + 10}" y="${y + 22}">${clipped(`${operator} ${alias}`)}</text>
${lines.map((line, row) => `<text x="${x + 10}" y="${y + 46 + 19 * row}">${clipped(line)}</text>`).join("\n")}</a>`;
}

function graph(tables: readonly Table[]): string {
  const plan = new Graph().setGraph({ marginx: 2, marginy: 2, nodesep: 24 });
  for (const [index, { inputs }] of tables.entries()) {
    plan.setNode(String(index), { width: BOX.width, height: BOX.height });
    for (const input of inputs) plan.setEdge(String(input), String(index), {});
  }
  layout(plan);
  const { width, height } = plan.graph();
  const edges = plan.edges().map((edge: Edge) => {
    const points: { x: number; y: number }[] = plan.edge(edge).points;
    return `<path marker-end="url(#head)" d="M${points.map(({ x, y }) => `${x},${y}`).join("L")}"/>`;
  });
  const boxes = tables.map((table, index) => {
    const { x, y } = plan.node(String(index));
    return box(table, index, x - BOX.width / 2, y - BOX.height / 2);
  });
  return `<div class="graph"><svg width="${width}" height="${height}" role="img" aria-label="The program's operators">
<marker id="head" orient="auto" overflow="visible"><path d="M-4,-2.5L0,0L-4,2.5"/></marker>
${[...edges, ...boxes].join("\n")}
</svg></div>`;
}

function details({ alias, operator, statement, line, fields, rows, cases }: Table, index: number): string {
  const cellsOf = (tag: string, cells: readonly (string | null)[]): string =>
    cells.map((cell) => `<${tag}>${htmlText(cell ?? "")}</${tag}>`).join("");
  const body = rows
    .slice(0, MOST_ROWS)
    .map(
      ({ cells, madeUp }) =>
        `<tr${madeUp ? ' class="made-up"' : ""}>${cellsOf("td", [madeUp ? "*" : "", ...cells])}</tr>`,
    );
  const items = cases.map(
    (item) =>
      `<li${item.status === "covered" ? "" : ' class="missed"'}>${htmlText(item.case)}: ${htmlText(verdictText(item))}</li>`,
  );
  return `<h2 id="operator-${index}">${htmlText(`${operator} ${alias}`)}, line ${line}: ${count(rows.length, "row")}</h2>
<pre>${htmlText(statement)}</pre>
<div class="rows"><table><tr>${cellsOf("th", ["", ...fields])}</tr>${body.join("\n")}</table></div>
<ul>${items.join("")}</ul>`;
}

export function examplesPage(findings: Findings, script: string): string {
  const summary = [...scoreLines(findings), ...missLines(findings)].join("\n");
  const body = `<pre>${htmlText(summary)}</pre>
<p>A row marked * is made up, or computed from a made-up row. A dashed box has a case that is not covered.</p>
${graph(findings.operators)}
${findings.operators.map(details).join("\n")}`;
  return htmlPage(`Examples for ${script}`, body, STYLE);
}
