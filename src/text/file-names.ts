// A file's name is bytes, which need not be UTF-8. In a path, each byte of such a name that is not ASCII is a lone
// surrogate, as in Python, so that the name comes back exactly.
import { isUtf8 } from "node:buffer";

const SURROGATE_BASE = 0xdc00;

/** Matches a byte that stands in a path. */
export const STRAY_BYTE = /[\udc80-\udcff]/gu;

export const byteOf = (stray: string): number => stray.charCodeAt(0) - SURROGATE_BASE;

/** A name as a folder lists it. */
export const nameOf = (bytes: Buffer): string =>
  isUtf8(bytes)
    ? bytes.toString()
    : Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : SURROGATE_BASE + byte)).join("");

/** A path as `node:fs` must be given it. */
export const onDisk = (path: string): string | Buffer =>
  path.search(STRAY_BYTE) < 0
    ? path
    : Buffer.concat(
        Array.from(path, (mark) => (mark.search(STRAY_BYTE) < 0 ? Buffer.from(mark) : Buffer.of(byteOf(mark)))),
      );
