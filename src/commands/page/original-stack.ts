// Where the failure came from in the page as it was given, by the user's own files as far as source maps tell.
import { offsetOf } from "../../../grammars/page/source-maps.js";
import { FRAME } from "../../../grammars/page/stacks.js";
import type { Scene } from "../../executors/browser/scene.js";
import { addressesOf } from "./scenes.js";
import type { SourceMaps } from "./source-maps.js";

export const originalStack = (stack: string, original: Scene, maps: SourceMaps): string =>
  stack.replace(FRAME, (frame: string, address: string, line: string, column: string) => {
    const path = addressesOf(original).pathOf(address);
    const file = original.files.find((other) => other.path === path);
    const own = file && maps.locatorFor(file)?.(offsetOf(file, Number(line), Number(column)));
    // A query may hold a token.
    const place = own ? `${own.file}:${own.line}` : `${address.replace(/[?#].*/, "")}:${line}:${column}`;
    return frame.endsWith(")") ? `${place})` : place;
  });
