// MHTML files: a page's DOM with its stylesheets and images, as one MIME message.
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import mailsplit, { type MimeNode, type SplitterChunk } from "@zone-eu/mailsplit";
import { type Recorded, withoutFragment } from "../../../executors/browser/exchanges.js";
import { reasonOf, UserError } from "../../../report/errors.js";
import type { Load } from "./load.js";

interface Part {
  readonly type: string;
  readonly location: string;
  /** How other parts name it, if not by its location. */
  readonly id: string;
  readonly body: Buffer;
}

/** Where a page that was saved from disk is served. */
const STAND_IN = "http://saved.localhost/";

async function partsOf(bytes: Buffer): Promise<Part[]> {
  const nodes = new Map<MimeNode, Buffer[]>();
  const chunks: AsyncIterable<SplitterChunk> = Readable.from([bytes]).pipe(new mailsplit.Splitter());
  for await (const chunk of chunks) {
    if (chunk.type === "node" && !chunk.multipart) nodes.set(chunk, []);
    if (chunk.type === "body") nodes.get(chunk.node)?.push(chunk.value);
  }
  const partOf = async ([node, pieces]: [MimeNode, Buffer[]]): Promise<Part> => {
    const header = (name: string): string => (node.headers ? node.headers.getFirst(name) : "");
    const body = await buffer(Readable.from([Buffer.concat(pieces)]).pipe(node.getDecoder()));
    const id = header("content-id").replace(/^<(.*)>$/, "cid:$1");
    return { type: header("content-type"), location: header("content-location"), id, body };
  };
  return Promise.all([...nodes].map(partOf));
}

const served = (address: string): string => address.replace(/^file:\/\/\//, STAND_IN);
const isServed = (address: string): boolean => /^https?:/.test(address) && URL.canParse(address);

export async function readMhtml(bytes: Buffer, name: string): Promise<Load> {
  const parts = await partsOf(bytes.subarray(bytes.toString("latin1", 0, 3) === "\xef\xbb\xbf" ? 3 : 0)).catch(
    (error) => {
      throw new UserError(`cannot read ${name}: ${reasonOf(error)}`);
    },
  );
  const page = parts.find(({ type }) => /html/i.test(type));
  if (!page) throw new UserError(`cannot read ${name}: it is no MHTML file, since it has no part that is a page`);
  const address = isServed(served(page.location)) ? served(page.location) : STAND_IN;
  // No browser loads a `cid:` address from a server, so such a part gets a place beside the page.
  const addressOf = (part: Part): string =>
    part === page || isServed(served(part.location))
      ? withoutFragment(part === page ? address : served(part.location))
      : new URL(`part-${parts.indexOf(part)}`, address).href;
  const renamed = new Map(parts.flatMap((part) => [part.id, part.location].map((old) => [old, addressOf(part)])));
  const rewritten = (text: string): string =>
    text
      .replace(/\bcid:[^\s"'()<>]+/g, (old) => renamed.get(old) ?? old)
      .replaceAll("file:///", page.location.startsWith("file:") ? STAND_IN : "file:///")
      // Chromium reads this spelling of a shadow tree only in an archive.
      .replace(/<template shadowmode=/g, "<template shadowrootmode=");
  const responses = parts.map((part): Recorded => {
    const body = /html|css/i.test(part.type)
      ? Buffer.from(rewritten(part.body.toString("latin1")), "latin1")
      : part.body;
    return {
      method: "GET",
      url: new URL(addressOf(part)).href,
      status: 200,
      // An archive keeps no headers, and a font of another host needs this one.
      headers: [
        ["content-type", part.type],
        ["access-control-allow-origin", "*"],
      ],
      body: body.toString("base64"),
      requestHeaders: [],
    };
  });
  return { address, responses };
}
