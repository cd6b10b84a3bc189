// The process that stays beside a browser in its private network. It prints a line once the network works.
import { systemCall } from "../../process/system-calls.js";
import { atPort, forward, GATES } from "./gates.js";

// The values are those of Linux's headers.
const [AF_INET, SOCK_DGRAM, SIOCSIFFLAGS, IFF_UP] = [2, 2, 0x8914, 1];
/** An interface's name, its flags, and the rest of the union that they lie in. */
const REQUEST = { size: 40, flagsAt: 16 };

/** A new network has only the loopback interface, and that is down. */
function raiseLoopback(): void {
  const request = Buffer.alloc(REQUEST.size);
  request.write("lo");
  new Int16Array(request.buffer, REQUEST.flagsAt)[0] = IFF_UP;
  const socket = systemCall<[number, number, 0]>("int socket(int, int, int)")(AF_INET, SOCK_DGRAM, 0);
  systemCall<[number, number, Buffer]>("int ioctl(int, ulong, void *)")(socket, SIOCSIFFLAGS, request);
}

const [folder, proxyPort, controlPort] = process.argv.slice(2);
raiseLoopback();
// Without a folder, this is only a trial.
if (folder !== undefined) {
  // A socket's path has to be short.
  process.chdir(folder);
  await forward(atPort(Number(proxyPort)), { path: GATES.proxy });
  await forward({ path: GATES.control }, atPort(Number(controlPort)));
  console.log("ready");
}
