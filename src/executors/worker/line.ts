// Messages over a pair of streams that others write to as well. A login banner, a label before each line and a terminal's
// echo do no harm, since a message is short lines of text that bear a mark.
import type { Readable, Writable } from "node:stream";
import { deflateSync, inflateSync } from "node:zlib";
import { decode, encode } from "./codec.js";

/** `srun` passes output on in lines of at most 1,024 bytes. This many are 900 in base64. */
const BYTES_A_LINE = 675;
/** Text that goes on this long without a line break is no message, and only its end is kept. */
const LONGEST_LINE = 4096;
const BEAT_MS = 2000;

/** Ends each line of a message: more follows, or it is whole. A line with neither a message nor more is a heartbeat. */
const [MORE, WHOLE] = ["+", "."];

export const MARKS = { toWorker: "@coppice>", fromWorker: "@coppice<" } as const;

export interface Listener<Incoming> {
  readonly onMessage: (message: Incoming) => void;
  /** A line that is no part of a message. */
  readonly onText: (text: string) => void;
  /** The other end is as good as gone. `why` follows its name in a sentence. */
  readonly onBreak: (why: string) => void;
}

export interface End {
  readonly input: Readable;
  readonly output: Writable;
  readonly marks: { readonly incoming: string; readonly outgoing: string };
}

export class Line<Incoming, Outgoing> {
  #unfinished = "";
  #parts: Buffer[] = [];
  #missedBeats = 0;
  #heart: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    private readonly end: End,
    private readonly listener: Listener<Incoming>,
  ) {
    end.input.setEncoding("utf8").on("data", (text: string) => this.#read(text));
    // Whoever holds the line hears of its end from the process, or from the input.
    for (const stream of [end.input, end.output]) stream.on("error", () => {});
  }

  #read(text: string): void {
    const lines = (this.#unfinished + text).split("\n");
    this.#unfinished = (lines.pop() as string).slice(-LONGEST_LINE);
    for (const line of lines) if (!this.#isClosed) this.#readLine(line.trimEnd());
  }

  #readLine(line: string): void {
    const { incoming, outgoing } = this.end.marks;
    const start = line.indexOf(incoming);
    if (start < 0) {
      if (!line.includes(outgoing)) this.listener.onText(line);
      return;
    }
    this.#missedBeats = 0;
    this.#parts.push(Buffer.from(line.slice(start + incoming.length, -1), "base64"));
    if (line.endsWith(MORE)) return;
    const packed = Buffer.concat(this.#parts.splice(0));
    if (packed.length === 0) return;
    let message: Incoming;
    try {
      // The format has a checksum.
      message = decode(inflateSync(packed)) as Incoming;
    } catch {
      this.listener.onBreak("sent a message that was changed on the way");
      return;
    }
    this.listener.onMessage(message);
  }

  #write(text: string, ending: string): void {
    const { output, marks } = this.end;
    if (output.writable && !this.#isClosed) output.write(`${marks.outgoing}${text}${ending}\n`);
  }

  send(message: Outgoing): void {
    const packed = deflateSync(encode(message), { level: 1 });
    this.end.output.cork();
    for (let start = 0; start < packed.length; start += BYTES_A_LINE) {
      const end = start + BYTES_A_LINE;
      this.#write(packed.toString("base64", start, end), end < packed.length ? MORE : WHOLE);
    }
    this.end.output.uncork();
  }

  /**
   * Sends heartbeats while this end `isWell`, and expects them. Beats are counted, not timed, so a pause of this process
   * is not held against the other.
   */
  keepAlive(patienceSeconds: number, isWell: () => boolean = () => true): void {
    this.#heart = setInterval(() => {
      if (isWell()) this.#write("", WHOLE);
      if (BEAT_MS * this.#missedBeats++ >= 1000 * patienceSeconds)
        this.listener.onBreak(`has been silent for ${patienceSeconds} s`);
    }, BEAT_MS);
  }

  /** Nothing more is heard or sent. */
  close(): void {
    this.#isClosed = true;
    clearInterval(this.#heart);
  }
}
