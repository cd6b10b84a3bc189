// A request holds a whole candidate, and is nearly the same as those before it. So only the first is sent whole.
import { applyDelta, createDelta } from "fossil-delta";

/** The library builds its output as an array of numbers, which cannot be as long as the largest input. */
const SLICE_BYTES = 2 ** 23;

/** A request as it is sent: whole, or as the delta of each slice. */
export type Delta = Uint8Array | readonly Uint8Array[];

const slicesOf = (bytes: Buffer): Buffer[] =>
  Array.from({ length: Math.ceil(bytes.length / SLICE_BYTES) }, (_, index) =>
    bytes.subarray(index * SLICE_BYTES, (index + 1) * SLICE_BYTES),
  );

/**
 * What both ends of a line remember of its requests. The last has the latest edits, and the largest has the text that
 * the last one's own cut took out.
 */
export class History {
  #largest: Buffer | undefined;
  #last: Buffer | undefined;

  #source(): Buffer | undefined {
    const [largest, last] = [this.#largest, this.#last];
    return largest && last && largest !== last ? Buffer.concat([largest, last]) : largest;
  }

  #note(request: Buffer): void {
    this.#last = request;
    if (request.length > (this.#largest?.length ?? 0)) this.#largest = request;
  }

  deltaOf(request: Buffer): Delta {
    const source = this.#source();
    this.#note(request);
    return source ? slicesOf(request).map((slice) => createDelta<Uint8Array>(source, slice)) : request;
  }

  requestOf(delta: Delta): Buffer {
    const source = this.#source() ?? Buffer.alloc(0);
    const request = Buffer.concat(
      delta instanceof Uint8Array ? [delta] : delta.map((each) => applyDelta(source, each)),
    );
    this.#note(request);
    return request;
  }
}
