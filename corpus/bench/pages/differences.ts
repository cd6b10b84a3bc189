// A Bootstrap page with one part that Chromium and Firefox show differently. The differences are real, and the parts planted.
import { readFileSync } from "node:fs";
import { type Packages, packagePath } from "../packages.js";
import type { Files } from "./recipes.js";

export const DIFFERENCE_PACKAGES: Packages = { npm: { "bootstrap-5.3.3": "npm:bootstrap@5.3.3" } };

export interface Planted {
  readonly markup: string;
  /** What differs, and a word that the result needs for that. */
  readonly property: "width" | "height" | "pixels";
  readonly cause: RegExp;
}

const tile = (width: number, height: number): string =>
  `<div class="bg-info border" style="width: ${width}px; height: ${height}px"></div>`;

export const PLANTED = {
  /** A percentage height in a table cell is of the cell's used height in Chromium, and of its stated one in Firefox. */
  cell: {
    markup: `<table class="table table-bordered"><thead><tr><th>Who</th><th>Notes</th></tr></thead><tbody>
<tr><td style="height: 1px"><a id="fill" class="d-block h-100 bg-primary" href="#"></a></td><td>${tile(200, 112)}</td></tr>
<tr><td>Others</td><td>None</td></tr></tbody></table>`,
    property: "height",
    cause: /height:\s*100%/,
  },
  /** A column flex box that wraps is as wide as all its columns in Chromium, and as one in Firefox. */
  wrap: {
    markup: `<div class="d-inline-flex flex-column flex-wrap bg-warning" style="height: 100px">${tile(90, 70).repeat(3)}</div>`,
    property: "width",
    cause: /wrap/,
  },
  /** Chromium gives a table's spare height to its body, and Firefox to its head too. */
  head: {
    markup: `<table class="table" style="height: 320px"><thead class="table-dark"><tr><th>Week</th></tr></thead>
<tbody><tr><td>First</td></tr></tbody></table>`,
    property: "height",
    cause: /<thead/,
  },
  /** Firefox takes a collapsed flex item out of its line, and Chromium only hides it. */
  collapse: {
    markup: `<div class="d-flex"><div style="visibility: collapse">${tile(160, 30)}</div>${tile(60, 30)}</div>`,
    property: "width",
    cause: /collapse/,
  },
  /** The boxes agree, but the two shade a ridge in other colours. */
  ridge: {
    markup: '<div class="p-3 my-2" style="border: 18px ridge #123"></div>',
    property: "pixels",
    cause: /ridge/,
  },
} as const satisfies Record<string, Planted>;

const times = (count: number, part: (number: number) => string): string =>
  Array.from({ length: count }, (_, index) => part(index + 1)).join("\n");

const card = (number: number): string => `<div class="col"><div class="card shadow-sm"><div class="card-body">
<h5 class="card-title">Plan ${number}</h5><p class="card-text">What plan ${number} holds, in a text that wraps in a narrow card.</p>
<button class="btn btn-primary">Choose</button></div></div></div>`;

/** The page has text and form controls too, which always differ. */
export function bootstrapPage({ markup }: Planted): Files {
  const read = (path: string): Buffer => readFileSync(packagePath("bootstrap-5.3.3", "dist", path));
  const html = `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Team</title><link rel="stylesheet" href="bootstrap.css"></head><body>
<nav class="navbar navbar-expand bg-body-tertiary"><div class="container-fluid"><a class="navbar-brand" href="#">Team</a>
<ul class="navbar-nav">${times(3, (number) => `<li class="nav-item"><a class="nav-link" href="#">Page ${number}</a></li>`)}</ul>
<form class="d-flex"><input class="form-control" type="search" placeholder="Search"></form></div></nav>
<main class="container"><h1>Schedule</h1>
<p><input> <select><option>One</option></select> <textarea></textarea> <input type="date"></p>
${markup}
<div class="row row-cols-3 g-3">${times(6, card)}</div></main>
<script src="bootstrap.bundle.js"></script></body></html>
`;
  return {
    "index.html": html,
    "bootstrap.css": read("css/bootstrap.css"),
    "bootstrap.bundle.js": read("js/bootstrap.bundle.js"),
  };
}
