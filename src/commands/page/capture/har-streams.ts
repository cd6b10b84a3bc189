// What a server has pushed, as Chrome and Playwright write it into a HAR. Firefox leaves it out.
import { type Item, received, sent } from "../../../executors/browser/streams/format.js";

export interface SocketMessage {
  readonly type: "send" | "receive";
  readonly opcode: number;
  /** In base64, unless it is text. */
  readonly data: string;
}

export interface StreamEvent {
  readonly eventName?: string;
  readonly eventId?: string;
  readonly data: string;
}

const OPCODES = { text: 1, binary: 2 };

/** Without the steps, the page may never send what it did, so its messages are then not waited for. */
export const itemsOf = (messages: readonly SocketMessage[], hasSteps: boolean): Item[] =>
  messages
    .filter(({ opcode }) => Object.values(OPCODES).includes(opcode))
    .flatMap(({ type, opcode, data }) => {
      const bytes = Buffer.from(data, opcode === OPCODES.binary ? "base64" : "utf8");
      return type === "receive" ? [received(bytes, opcode === OPCODES.binary)] : hasSteps ? sent(bytes) : [];
    });

function eventText({ eventName = "message", eventId, data }: StreamEvent): string {
  const fields = [
    ...(eventName === "message" ? [] : [`event: ${eventName}`]),
    ...(eventId ? [`id: ${eventId}`] : []),
    ...data.split("\n").map((line) => `data: ${line}`),
  ];
  return `${fields.join("\n")}\n\n`;
}

export const eventStreamOf = (events: readonly StreamEvent[]): Buffer => Buffer.from(events.map(eventText).join(""));
