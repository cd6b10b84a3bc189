import { createHash } from "node:crypto";
import { onDisk } from "./file-names.js";
import { bytesOf, type Sources } from "./source.js";

/** A short name for some content, the same only for the same parts. */
export function digest(...parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("base64url").slice(0, 22);
}

export const hashOf = (sources: Sources): string =>
  digest(...sources.flatMap((source) => [onDisk(source.path), bytesOf(source)]));
