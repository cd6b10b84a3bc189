// What the two sides of a private network share. A socket in a folder can be reached from both, and only by its owner.
import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";
import { joinStreams } from "./join.js";

/** The names of the sockets. */
export const GATES = { proxy: "proxy.sock", control: "control.sock" };

type End = { readonly path: string } | { readonly host: string; readonly port: number };

export const atPort = (port: number): End => ({ host: "127.0.0.1", port });

/** Listens at one end, and connects each caller that it admits to the other. */
export async function forward(
  from: End,
  to: End,
  admits: (caller: Socket) => Promise<boolean> = async () => true,
): Promise<Server> {
  const server = createServer({ noDelay: true }, async (caller) => {
    caller.on("error", () => caller.destroy());
    if (await admits(caller).catch(() => false)) joinStreams(caller, connect({ ...to, noDelay: true }));
    else caller.destroy();
  });
  await once(server.listen(from), "listening");
  return server;
}
