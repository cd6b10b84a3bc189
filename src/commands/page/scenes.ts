// The parts of a scene that has a page.
import { type Addresses, IN_FOLDER } from "../../../grammars/page/links.js";
import { finalResponse } from "../../executors/browser/exchanges.js";
import type { Scene } from "../../executors/browser/scene.js";
import type { Source } from "../../text/source.js";

export const pageOf = ({ files, page }: Scene): Source => files.find(({ path }) => path === page) as Source;

export const withPage = (scene: Scene, page: Source): Scene => ({
  ...scene,
  files: scene.files.map((file) => (file.path === page.path ? page : file)),
});

/** Where the files are served. */
export const addressesOf = ({ capture }: Pick<Scene, "capture">): Addresses =>
  capture
    ? {
        addressOf: (path) => capture.exchanges.find((exchange) => exchange.path === path)?.url ?? capture.address,
        pathOf: (url) => finalResponse(capture.exchanges, url)?.path,
      }
    : IN_FOLDER;
