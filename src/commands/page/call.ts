import type { Setup } from "../../executors/browser/launch.js";
import type { PageRequest } from "../../oracles/page-test.js";
import { hashOf } from "../../text/digest.js";
import { withoutCredentials } from "./capture/live.js";
import type { Input } from "./input.js";
import type { PageOptions } from "./options.js";

/** One call, checked. */
export interface PageCall {
  readonly input: Input;
  readonly options: PageOptions;
  readonly request: PageRequest;
  /** That of `--browser`, and then that of `--differs-from`. */
  readonly setups: readonly [Setup, ...Setup[]];
}

/** What a journal is of. The options that the first release did not have add nothing unless they are given. */
export function identityOf({
  input: { site, live, recording },
  options,
  request,
  setups: [setup, rival],
}: PageCall): unknown {
  const { kind, condition, wait, root, selector, measure } = request;
  const { match, allowMissing, strategy, keepNames = false } = options;
  const captured = site?.capture ?? (live && withoutCredentials(live.url));
  const asked = { kind, condition, match, wait, root, allowMissing, selector, measure, rival, captured };
  return [hashOf(site?.files ?? []), recording, setup, asked, match?.source, { strategy, keepNames }, options.require];
}
