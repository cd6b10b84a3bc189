import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import * as https from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { generate } from "selfsigned";
import { onTestFinished } from "vitest";

export const SECRETS = { token: "t0ken-0f-the-user", cookie: "c00kie-0f-the-user" };
export const SHOP_FAILURE = "uncaught exception: TypeError: Cannot read properties of null (reading 'name')";

async function serve(listener: RequestListener, isSecure: boolean) {
  const made = isSecure ? await generate([{ name: "commonName", value: "shop" }], { keyType: "ec" }) : undefined;
  const server = made ? https.createServer({ key: made.private, cert: made.cert }, listener) : createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { close, origin: `http${made ? "s" : ""}://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** The bundle's one line of rows maps to line 2 of `src/rows.js`, and its `e` there to the name `order`. */
const ROWS = "function r(e){return e.owner.name}";
const MAP = { version: 3, sources: ["../src/rows.js"], names: ["order"], mappings: "AACA,qBAAEA,EAAM" };

/**
 * An app on two origins. It is reached by a redirect, asks one address twice and another with two bodies, and throws
 * on one of the orders that all this gives it. Its server sets a cookie, and repeats that and the token in a response.
 */
export async function shop({ isAllowed = (_headers) => true, isSecure = false } = {}) {
  const asked: { line: string; headers: Record<string, unknown> }[] = [];
  let turn = 0;
  const listener: RequestListener = async (request, response) => {
    const [path, body] = [request.url?.replace(/\?.*/, ""), await text(request)];
    asked.push({ line: `${request.method} ${request.headers.host}${path} ${body}`, headers: request.headers });
    const send = (type: string, content: string) =>
      response
        .writeHead(200, { "content-type": type, "content-encoding": "gzip", "access-control-allow-origin": "*" })
        .end(gzipSync(content));
    if (path === "/rows.js") return send("text/javascript", `${ROWS}\n//# sourceMappingURL=rows.js.map`);
    if (path === "/rows.js.map") return send("application/json", JSON.stringify(MAP));
    if (!isAllowed(request.headers)) return response.writeHead(401).end();
    if (path === "/")
      return response
        .writeHead(302, { location: "/shop/?tab=1", "set-cookie": `sid=${SECRETS.cookie}; max-age=999` })
        .end();
    if (path === "/turn")
      return send(
        "application/json",
        JSON.stringify({ turn: ++turn % 2, ...SECRETS, token: request.headers.authorization }),
      );
    if (path === "/orders") {
      const orders = Array.from({ length: 40 }, (_, id) => ({
        id,
        owner: id === 27 && body === "0" ? null : { name: "é" },
      }));
      return send("application/json", JSON.stringify(orders));
    }
    if (path !== "/shop/") return response.writeHead(404).end();
    const script = `const get = (url, init) => fetch(url, init).then((response) => response.json());
      const turns = [await get("/turn"), await get("/turn")];
      await get("/orders?at=" + Date.now(), { method: "POST", body: "first" });
      const orders = await get("/orders?at=" + Date.now(), { method: "POST", body: turns[1].turn });
      for (const order of orders) list.appendChild(document.createElement("li")).textContent = r(order);`;
    return send(
      "text/html; charset=utf-8",
      `<!doctype html><style>li { color: red }</style><ul id=list></ul><script src="${assets.origin}/rows.js"></script><script type=module>${script}</script>`,
    );
  };
  const [site, assets] = [await serve(listener, isSecure), await serve(listener, isSecure)];
  return {
    url: `${site.origin}/`,
    assets: assets.origin,
    asked,
    close: () => [site, assets].map(({ close }) => close()),
  };
}
