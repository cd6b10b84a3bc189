// Plain data as bytes: JSON, and after it each byte array as it is. V8's own format would tie both ends to one Node.

/** What JSON would lose is written as an object with this one key. */
const TAG = "\0";
const LENGTH_BYTES = 4;

type Tagged = ["undefined"] | ["number", string] | ["bytes", number] | ["map", unknown] | ["regexp", string, string];

const mapValues = (object: object, change: (value: unknown) => unknown): object =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

export function encode(data: unknown): Buffer {
  const blobs: Uint8Array[] = [];
  const tagged = (...tag: Tagged): object => ({ [TAG]: tag });
  const jsonOf = (value: unknown): unknown => {
    if (value === undefined) return tagged("undefined");
    if (typeof value === "function") throw new TypeError("a function cannot be sent to a worker");
    if (typeof value === "number" && !Number.isFinite(value)) return tagged("number", String(value));
    if (value === null || typeof value !== "object") return value;
    if (value instanceof Map) return tagged("map", jsonOf([...value]));
    if (value instanceof RegExp) return tagged("regexp", value.source, value.flags);
    if (!(value instanceof Uint8Array)) return Array.isArray(value) ? value.map(jsonOf) : mapValues(value, jsonOf);
    blobs.push(value);
    return tagged("bytes", value.length);
  };
  const [length, json] = [Buffer.alloc(LENGTH_BYTES), Buffer.from(JSON.stringify(jsonOf(data)))];
  length.writeUInt32BE(json.length);
  return Buffer.concat([length, json, ...blobs]);
}

export function decode(bytes: Buffer): unknown {
  let end = LENGTH_BYTES + bytes.readUInt32BE();
  const dataOf = (value: unknown): unknown => {
    if (value === null || typeof value !== "object") return value;
    if (!(TAG in value)) return Array.isArray(value) ? value.map(dataOf) : mapValues(value, dataOf);
    const tag = value[TAG] as Tagged;
    if (tag[0] === "undefined") return undefined;
    if (tag[0] === "number") return Number(tag[1]);
    if (tag[0] === "map") return new Map(dataOf(tag[1]) as [unknown, unknown][]);
    if (tag[0] === "regexp") return new RegExp(tag[1], tag[2]);
    end += tag[1];
    return bytes.subarray(end - tag[1], end);
  };
  return dataOf(JSON.parse(bytes.toString("utf8", LENGTH_BYTES, end)));
}
