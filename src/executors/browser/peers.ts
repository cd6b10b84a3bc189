// Tells whose process is at the other end of a connection on the loopback address. A password for the proxy would do
// too, but a browser then has to be asked about each request, which slows every visit.
import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";
import { endianness } from "node:os";

/** Linux lists each TCP socket here, with its user. */
const TABLE = "/proc/net/tcp";
const LOOPBACK = endianness() === "LE" ? "0100007F" : "7F000001";
const NO_PEER = "00000000:0000";
/** The table is read in pieces, and a row can be missed while others come and go. */
const READINGS = 3;

const endAt = (port = 0): string => `${LOOPBACK}:${port.toString(16).toUpperCase().padStart(4, "0")}`;

let underWay: Promise<string> = Promise.resolve("");
let next: Promise<string> | undefined;

/** The table as it is after this call. A reading takes milliseconds, so the connections of one burst share it. */
function freshTable(): Promise<string> {
  next ??= underWay.then(() => {
    [next, underWay] = [undefined, readFile(TABLE, "latin1").catch(() => "")];
    return underWay;
  });
  return next;
}

async function userOf(local: string, remote: string): Promise<string | undefined> {
  // A socket that has been closed has the inode 0, and is listed as root's.
  const row = new RegExp(`: ${local} ${remote}(?: +\\S+){4} +(\\d+) +\\S+ +[1-9]`);
  for (let reading = 0; reading < READINGS; reading++) {
    const user = row.exec(await freshTable())?.[1];
    if (user !== undefined) return user;
  }
  return undefined;
}

/** Makes the check that a connection to `port` is from the user who listens there. There is none without the table. */
export async function ownUserCheck(port: number): Promise<((socket: Socket) => Promise<boolean>) | undefined> {
  const own = await userOf(endAt(port), NO_PEER);
  if (own === undefined) return undefined;
  return async ({ remoteAddress, remotePort }) =>
    remoteAddress === "127.0.0.1" && (await userOf(endAt(remotePort), endAt(port))) === own;
}
