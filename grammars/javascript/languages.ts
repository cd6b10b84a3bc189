/** JavaScript, and the languages that have its nodes and its passes. */
export const SCRIPTS: readonly string[] = ["js", "ts", "tsx"];
