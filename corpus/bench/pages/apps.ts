// A shop's list of orders, bundled with a framework and served with its API. One record of 300 makes it throw.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { type Packages, packagePath } from "../packages.js";
import { writeFiles } from "./recipes.js";

export const APP_PACKAGES: Packages = {
  npm: {
    "esbuild-0.25.0": "npm:esbuild@0.25.0",
    "lodash-es-4.17.21": "npm:lodash-es@4.17.21",
    "luxon-3.5.0": "npm:luxon@3.5.0",
    "marked-12.0.2": "npm:marked@12.0.2",
    "js-yaml-4.1.0": "npm:js-yaml@4.1.0",
    "preact-10.24.3": "npm:preact@10.24.3",
    "react-18.3.1": "npm:react@18.3.1",
    "react-dom-18.3.1": "npm:react-dom@18.3.1",
  },
};

const FRAMEWORKS = {
  preact: 'export { h, render } from "preact"; export * from "hooks";',
  react: `import { createRoot } from "react-dom/client";
export { createElement as h, useEffect, useState } from "react";
export const render = (app, element) => createRoot(element).render(app);`,
};

const SOURCES = {
  "src/main.jsx": `import yaml from "js-yaml";
import * as _ from "lodash-es";
import * as luxon from "luxon";
import { marked } from "marked/lib/marked.esm.js";
import { h, render, useEffect, useState } from "./framework.js";
import { Row } from "./row.jsx";

Object.assign(window, { _, luxon, yaml });

async function api(path, query) {
  const response = await fetch(\`/api/\${path}?at=\${Date.now()}\`, { method: "POST", body: JSON.stringify(query) });
  if (!response.ok) throw new Error(\`the server says \${response.status}\`);
  return response.json();
}

function App({ isFolded }) {
  const [orders, setOrders] = useState([]);
  const [search, setSearch] = useState("");
  const [[hasTab, hasRows], setOpen] = useState([!isFolded, !isFolded]);
  useEffect(() => void api("me", {}).then(() => api("orders", { page: 1 })).then(({ items }) => setOrders(items)), []);
  return (
    <main>
      <div dangerouslySetInnerHTML={{ __html: marked("# Shop") }} />
      <input id="search" value={search} onInput={(event) => setSearch(event.target.value)} />
      <button id="clear" onClick={() => setSearch("")}>Clear</button>
      <button id="orders" onClick={() => setOpen([true, false])}>Orders</button>
      {hasTab && <button id="all" onClick={() => setOpen([true, true])}>Show all</button>}
      {hasRows && <table><tbody>{_.sortBy(orders, "id").map((order) => <Row key={order.id} order={order} />)}</tbody></table>}
    </main>
  );
}

render(<App isFolded={location.search === "?folded"} />, document.getElementById("app"));
`,
  "src/row.jsx": `import { h } from "./framework.js";

const money = (amount, currency) => new Intl.NumberFormat("en", { style: "currency", currency }).format(amount);

export function Row({ order }) {
  return (
    <tr>
      <td>{order.customer.name.trim()}</td>
      <td>{money(order.total, order.currency)}</td>
    </tr>
  );
}
`,
};

const ORDERS = { count: 300, faulty: 217 };
const PAGE = '<!doctype html><title>Shop</title><div id="app"></div><script type="module" src="/app.js"></script>';

export interface App {
  readonly url: string;
  /** The bytes of the page, its bundle and its orders. */
  readonly size: number;
  /** Every request so far. */
  readonly asked: readonly string[];
  close(): void;
}

async function bundle(folder: string, framework: keyof typeof FRAMEWORKS): Promise<Record<string, string>> {
  await writeFiles(folder, { ...SOURCES, "src/framework.js": FRAMEWORKS[framework] });
  const aliases = Object.keys(APP_PACKAGES.npm ?? {}).map(
    (alias) => `${alias.replace(/-[\d.]+$/, "")}=${packagePath(alias)}`,
  );
  const flags = [...aliases, `hooks=${packagePath("preact-10.24.3", "hooks")}`].map((alias) => `--alias:${alias}`);
  const build = ["src/main.jsx", "--bundle", "--minify", "--sourcemap", "--jsx-factory=h", "--outfile=built/app.js"];
  await execa(packagePath("esbuild-0.25.0", "bin", "esbuild"), [...build, ...flags], { cwd: folder });
  const read = (name: string): string => readFileSync(join(folder, "built", name), "utf8");
  return { "/app.js": read("app.js"), "/app.js.map": read("app.js.map") };
}

/** `fault` is what the one order has wrong. */
export async function serveApp(folder: string, framework: keyof typeof FRAMEWORKS, fault: object): Promise<App> {
  const items = Array.from({ length: ORDERS.count }, (_, id) => ({
    ...{ id, customer: { name: `Customer ${id}` }, total: 3.5 * id, currency: "EUR", tags: ["new", "paid"] },
    ...(id === ORDERS.faulty && fault),
  }));
  const bodies: Record<string, string> = {
    "/": PAGE,
    "/api/me": "{}",
    "/api/orders": JSON.stringify({ items }),
    ...(await bundle(folder, framework)),
  };
  const asked: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    const path = url.replace(/\?.*/, "");
    const type = path === "/" ? "text/html" : path.endsWith(".js") ? "text/javascript" : "application/json";
    asked.push(path);
    response.writeHead(path in bodies ? 200 : 404, { "content-type": type }).end(bodies[path]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    size: Buffer.byteLength(`${PAGE}${bodies["/app.js"]}${bodies["/api/orders"]}`),
    asked,
    close: () => server.close().closeAllConnections(),
  };
}

const click = (id: string): object => ({ type: "click", selectors: [[`#${id}`]], offsetX: 2, offsetY: 2 });

/** Six steps on the folded app, of which the clicks on `#orders` and `#all` matter. */
export const appRecording = (url: string): string =>
  JSON.stringify({
    title: "Show all orders",
    steps: [
      { type: "navigate", url: "chrome://new-tab-page/" },
      { type: "navigate", url: `${url}?folded` },
      click("search"),
      { type: "change", selectors: [["#search"]], value: "paid" },
      ...["clear", "orders", "search", "all"].map(click),
    ],
  });
