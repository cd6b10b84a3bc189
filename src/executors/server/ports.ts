// Gives each development server ports of its own, though all believe that they have the ones that they asked for.
import * as fs from "node:fs";
import { join } from "node:path";
import { ifPossible, namesIn } from "../../inputs/paths.js";

const [SCRIPT, CALLS] = ["ports.cjs", "calls"];
const OTHERS = "COPPICE_REQUIRED";
const REQUIRE = /(?<=^|\s)(?:--require|-r)[ =](?:"([^"]*)"|(\S+))/g;

/**
 * Each Node process of a server starts with this. A listener gets a free port of the loopback address, which a file with
 * the name of the wanted port then holds, and the server's connections to itself are led there. It also notes the path of
 * each request that the server makes to any other.
 */
const PRELOAD = String.raw`const [fs, net, { subscribe }] = ["fs", "net", "diagnostics_channel"].map(require);
const HOME = "127.0.0.1";
const [believed, outward] = [new WeakMap(), new WeakSet()];
const { listen, address } = net.Server.prototype;
const { connect } = net.Socket.prototype;
const fileOf = (name) => __dirname + "/" + name;
const realPort = (port) => (fs.existsSync(fileOf(port)) ? Number(fs.readFileSync(fileOf(port), "utf8")) : 0);
const portIn = (given) => (/^\d+$/.test(given) ? Number(given) : undefined);

net.Server.prototype.listen = function (...words) {
  const port = portIn(words[0]?.port ?? words[0]);
  if (port === undefined) return listen.apply(this, words);
  this.prependOnceListener("listening", () => {
    const real = address.call(this).port;
    believed.set(this, port || real);
    try { fs.writeFileSync(fileOf(port || real), String(real)); } catch {}
  });
  return listen.call(this, { port: realPort(port), host: HOME }, ...words.filter((word) => typeof word === "function"));
};
net.Server.prototype.address = function () {
  const real = address.call(this);
  return real?.port && believed.has(this) ? { ...real, port: believed.get(this) } : real;
};
net.Socket.prototype.connect = function (...given) {
  const words = Array.isArray(given[0]) ? given[0] : given;
  const isPlain = typeof words[0] !== "object";
  const options = isPlain ? { port: words[0], host: typeof words[1] === "string" ? words.splice(1, 1)[0] : "" } : words[0];
  const port = options?.path ? undefined : portIn(options?.port);
  const real = port && /^(?:|(?:.*\.)?localhost|127\.0\.0\.1|0\.0\.0\.0|::1?)$/.test(options.host ?? "") && realPort(port);
  if (port) words[0] = real ? { ...options, port: real, host: HOME } : options;
  if (port && !real) outward.add(this);
  return connect.apply(this, given);
};
const note = ({ request, socket = request.socket }) => {
  try { if (outward.has(socket)) fs.appendFileSync(fileOf("${CALLS}"), request.path + "\n"); } catch {}
};
for (const channel of ["http.client.request.start", "undici:client:sendHeaders"]) subscribe(channel, note);
const others = (process.env.${OTHERS} ?? "").split("\n").filter(Boolean);
for (const other of others) require(require.resolve(other, { paths: [process.cwd()] }));
`;

/** Makes a folder hold one server's ports, and gives the variables with which the server uses it. */
export function preloadIn(folder: string, nodeOptions: string): Record<string, string> {
  fs.writeFileSync(join(folder, SCRIPT), PRELOAD);
  // Next makes one path of two `--require`s, so this script loads the others.
  const others = Array.from(nodeOptions.matchAll(REQUIRE), ([, quoted, bare]) => quoted ?? bare);
  return {
    NODE_OPTIONS: `${nodeOptions.replace(REQUIRE, "")} --require "${join(folder, SCRIPT)}"`,
    [OTHERS]: others.join("\n"),
  };
}

const textIn = (folder: string, name: string): string =>
  ifPossible(() => fs.readFileSync(join(folder, name), "utf8")) ?? "";

/** The real port for each that the server has listened on. */
export const portsIn = (folder: string): Record<string, number> =>
  Object.fromEntries(
    namesIn(folder)
      .filter((name) => /^\d+$/.test(name))
      .map((name) => [name, Number(textIn(folder, name))] as const)
      .filter(([, real]) => real > 0),
  );

/** The paths, with their queries, that the server has asked other servers for. */
export const callsIn = (folder: string): string[] => textIn(folder, CALLS).split("\n").filter(Boolean);
