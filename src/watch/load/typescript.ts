import Module, { SourceMap } from "node:module";

type Strip = (source: string, options: object) => string;

const TRANSFORMS = [...process.execArgv, process.env.NODE_OPTIONS].join(" ").includes("--experimental-transform-types");

/** The JavaScript that Node would make of some TypeScript. Types become spaces, unless Node is asked to transform. */
export function withoutTypes(source: string): string {
  const { emitWarning } = process;
  // The program did not call this function, so it is not to be told that it is experimental.
  process.emitWarning = () => {};
  try {
    const options = TRANSFORMS ? { mode: "transform", sourceMap: true } : {};
    return (Module as unknown as { stripTypeScriptTypes: Strip }).stripTypeScriptTypes(source, options);
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** For TypeScript that has been transformed, by Node or a loader: the line in the file for a place in `code`. */
export function writtenLines(file: string, code: string): ((line: number, column: number) => number) | undefined {
  const [, encoded] = (/\.[cm]?tsx?$/.test(file) && /\/\/# sourceMappingURL=data:.*;base64,(\S+)\s*$/.exec(code)) || [];
  if (!encoded) return undefined;
  const map = new SourceMap(JSON.parse(Buffer.from(encoded, "base64").toString()));
  return (line, column) => {
    const entry = map.findEntry(line - 1, column);
    return "originalLine" in entry ? entry.originalLine + 1 : line;
  };
}
