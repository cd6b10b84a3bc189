// A program that uses a build's library: `node library.js INDEX FILE WORD...` keeps each word in the file.
import { readFile, writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";

const [index = "", file = "", ...words] = process.argv.slice(2);
const { reduce }: typeof import("../../../src/index.js") = await import(pathToFileURL(index).href);
const test = (text: string): boolean => words.every((word) => text.includes(word));
const { result, runs } = await reduce(await readFile(file, "utf8"), { language: "js", test });
await writeFile(file, result);
console.log(JSON.stringify({ runs }));
