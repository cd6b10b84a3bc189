// How every report starts, by which it is known again under any name.

export const REPORT_START = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; `;

/** The first rule of a report's style. A page of the user's may well start as a report does, but lacks this. */
export const REPORT_COLOURS =
  ":root { color-scheme: light dark; --quiet: #59636e; --panel: #f4f5f2; --line: #2c7a3f; --mark: #c5efc0; }";

/** The title lies before the style, and may hold a long path. */
export const REPORT_HEAD_BYTES = 4096;

export const isReport = (head: string): boolean => head.startsWith(REPORT_START) && head.includes(REPORT_COLOURS);
