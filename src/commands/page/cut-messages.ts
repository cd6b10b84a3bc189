// Fewer messages in a WebSocket or an event stream.
import type { Exchange } from "../../executors/browser/exchanges.js";
import type { Scene } from "../../executors/browser/scene.js";
import { isEventStream, isSocket, isWait, itemSpans } from "../../executors/browser/streams/format.js";
import { inTurn, mapSearch } from "../../search/compose.js";
import { halve } from "../../search/halve.js";
import type { Strategy } from "../../search/search.js";
import { type Edit, replace } from "../../text/edit.js";
import { edited } from "../../text/source.js";
import type { Span } from "../../text/spans.js";

/** An item goes with the separator after it, or with that before it if no later item stays. */
function keeping(kept: readonly Span[], items: readonly Span[]): Edit {
  const [stays, last] = [new Set(kept), kept.at(-1)?.end ?? items[0]?.start ?? 0];
  const early = items.flatMap((item, at) =>
    item.end < last && !stays.has(item) ? { start: item.start, end: items[at + 1]?.start ?? item.end } : [],
  );
  const late = { start: last, end: items.at(-1)?.end ?? last };
  return [...early, late].filter(({ start, end }) => start < end).map((span) => replace(span, ""));
}

const cutting =
  (stream: Exchange, cutsWaits: boolean): Strategy<Scene> =>
  (scene) => {
    const file = scene.files.find(({ path }) => path === stream.path);
    if (!file) return [];
    const items = itemSpans(stream, file.text);
    const open = new Set(items.filter(({ start, end }) => isWait(file.text.slice(start, end)) === cutsWaits));
    return mapSearch(halve([...open], { pass: "drop messages" }), (chosen) => {
      const stays = new Set(chosen);
      const kept = items.filter((item) => stays.has(item) || !open.has(item));
      const cut = edited(file, keeping(kept, items));
      return { ...scene, files: scene.files.map((other) => (other === file ? cut : other)) };
    });
  };

/** Without a wait, the bug may show only by a lucky order of arrival. So the messages are judged while all waits hold. */
export const cutMessages: Strategy<Scene> = (scene) => {
  const streams = (scene.capture?.exchanges ?? []).filter((it) => isSocket(it) || isEventStream(it));
  return inTurn(...[false, true].flatMap((cutsWaits) => streams.map((stream) => cutting(stream, cutsWaits))))(scene);
};
