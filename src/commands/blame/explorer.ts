// A link to Compiler Explorer holds its whole state, so it is made with no request.
import { deflateSync } from "node:zlib";
import type { Compiler } from "./compilers/index.js";

export interface Exploration {
  readonly text: string;
  readonly language: string;
  readonly options: string;
  /** The program is run too. */
  readonly executes: boolean;
}

/** Many servers refuse a longer address. */
const LONGEST_LINK = 8000;

/** Opens the source with the compiler's release and with its latest build. Nothing for an unknown compiler or a long source. */
export function explorerLink(
  { family, version }: Compiler,
  { text, language, options, executes }: Exploration,
): string | undefined {
  if (!family || version === undefined) return undefined;
  const compilers = family
    .explorerIds(version.split(".").map(Number), language === "cpp")
    .map((id) => ({ id, options, libs: [] }));
  const session = {
    id: 1,
    language: language === "cpp" ? "c++" : language,
    source: text,
    compilers: executes ? [] : compilers,
    executors: executes ? compilers.map((compiler) => ({ compiler })) : [],
  };
  const state = Buffer.from(JSON.stringify({ sessions: [session] }));
  return [state, deflateSync(state)]
    .map((bytes) => `https://godbolt.org/clientstate/${bytes.toString("base64url")}`)
    .find((link) => link.length <= LONGEST_LINK);
}
