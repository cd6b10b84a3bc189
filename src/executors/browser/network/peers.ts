// Tells whose process is at the other end of a connection on the loopback address. A password for the proxy would do
// too, but a browser then has to be asked about each request, which slows every visit.
import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";
import { endianness } from "node:os";
import { execa } from "execa";
import { UserError } from "../../../report/errors.js";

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

/** Whether `lsof` lists a connection from one port to another among this user's. */
export async function isListedAsOwn(from: number | undefined, to: number): Promise<boolean> {
  const words = ["-nPw", "-Fn", "-a", `-u${process.geteuid?.()}`, `-iTCP@127.0.0.1:${from}`];
  // It ends with a failing status where it finds nothing.
  const { stdout, code } = await execa("lsof", words, { reject: false });
  if (code === "ENOENT")
    throw new UserError("lsof is needed to keep other users of this machine from the page's proxy.");
  return stdout.split("\n").includes(`n127.0.0.1:${from}->127.0.0.1:${to}`);
}

/** Makes the check that a connection to `port` is from the user who listens there. */
export async function ownUserCheck(port: number): Promise<(socket: Socket) => Promise<boolean>> {
  const own = await userOf(endAt(port), NO_PEER);
  const isOwn = async (from: number | undefined): Promise<boolean> =>
    own === undefined ? isListedAsOwn(from, port) : (await userOf(endAt(from), endAt(port))) === own;
  // A missing `lsof` is told now, and not by a page that fails to load.
  if (own === undefined) await isOwn(port);
  return async ({ remoteAddress, remotePort }) => remoteAddress === "127.0.0.1" && isOwn(remotePort);
}
