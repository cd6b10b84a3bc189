// Playwright leaves the bodies of scripts out of a trace, so they are taken from the app.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bounded } from "../../../executors/browser/bounded.js";
import { type Header, headerOf, type Recorded } from "../../../executors/browser/exchanges.js";
import { Relay } from "../../../executors/browser/relay.js";
import { ifPossible, isOffered } from "../../../inputs/paths.js";
import { reasonOf, UserError } from "../../../report/errors.js";
import { count, say } from "../../../report/text.js";

/** A development server compiles a script when it is first asked for it. */
const ANSWER_MS = 60_000;

function lacking(url: string, reason: string): UserError {
  const ways = `Serve the same build at ${new URL(url).origin}, or name its folder with --root.`;
  return new UserError(`a trace holds no scripts, and ${url.replace(/\?.*/s, "")} cannot be had: ${reason}.\n${ways}`);
}

function fromFolder(url: string, root: string): Recorded {
  const path = ifPossible(() => decodeURIComponent(new URL(url).pathname.slice(1))) ?? "";
  if (!isOffered(root, path)) throw lacking(url, `there is no file ${join(root, path)}`);
  const body = readFileSync(join(root, path)).toString("base64");
  return { method: "GET", url, status: 200, headers: [["content-type", "text/javascript"]], body, requestHeaders: [] };
}

async function fromServer(urls: readonly string[], origin: string, headers: readonly Header[]): Promise<Recorded[]> {
  say(`A trace holds no scripts. Fetching ${count(urls.length, "script")} from ${origin}.`);
  const relay = new Relay({ origin, headers: {}, profile: undefined });
  for (const url of urls) {
    const asked = relay.record({ method: "GET", url, headers: { accept: "*/*", ...Object.fromEntries(headers) } });
    const {
      status,
      error,
      headers: told,
    } = await bounded(asked, ANSWER_MS).catch((late) => {
      relay.finish();
      throw lacking(url, reasonOf(late));
    });
    // A server may answer any address that it does not know with its page.
    const isScript = status === 200 && !/html/.test(headerOf(told, "content-type") ?? "");
    if (!isScript)
      throw lacking(url, error ?? `the server answers with ${status === 200 ? "a page" : `status ${status}`}`);
  }
  return relay.finish();
}

/** Only the page's own origin is asked. A trace may come from anyone, and name any host. */
export async function scriptsOf(
  { address, scripts }: { readonly address: string; readonly scripts: readonly string[] },
  { root, header = [] }: { readonly root?: string; readonly header?: readonly Header[] },
): Promise<Recorded[]> {
  const { origin } = new URL(address);
  const own = scripts.filter((url) => new URL(url).origin === origin);
  if (root !== undefined) return own.map((url) => fromFolder(url, root));
  return own.length === 0 ? [] : fromServer(own, origin, header);
}
