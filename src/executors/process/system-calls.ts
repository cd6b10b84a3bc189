// The calls of Linux's that Node does not offer. Programs such as `mount` could make them, but each start of one would
// cost a run more than all of these together.
import { createRequire } from "node:module";
import { getSystemErrorName } from "node:util";
import type * as Koffi from "koffi";

/** The library loads only when a call is made, so that a system which has none of them needs none of it. */
export const koffi = (): typeof Koffi => createRequire(import.meta.url)("koffi");

let library: Koffi.IKoffiLib | undefined;

/** A function of this process, by its C declaration. A negative result is thrown, as `node:fs` would throw it. */
export function systemCall<Args extends unknown[]>(declaration: string): (...args: Args) => number {
  let call: Koffi.KoffiFunction | undefined;
  return (...args) => {
    library ??= koffi().load(null);
    call ??= library.func(declaration);
    const result = Number(call(...args));
    if (result >= 0) return result;
    const code = getSystemErrorName(-koffi().errno());
    throw Object.assign(new Error(`${call.info.name} failed with ${code}`), { code });
  };
}
