// Spells a page's values as JavaScript. Unlike a trace's literals these may be large, since they are reduced afterwards.

const MOST = { depth: 6, characters: 100_000, source: 3000 };

/** Defines `spell(value)`. What has no literal gets a stand-in of its type. The text is ASCII, and safe inside HTML. */
export const SPELL = String.raw`const [bodies, { json }] = [new WeakMap(), Response.prototype];
// A response's body can be read only once, so a copy is kept.
Response.prototype.json = function () {
  if (!this.bodyUsed) this.clone().text().then((text) => bodies.set(this, text), () => {});
  return json.call(this);
};
const spell = (top) => {
  let room = ${MOST.characters};
  const quote = JSON.stringify;
  const inner = (value, holders) => {
    const type = typeof value;
    if (type === "string") return (room -= value.length), quote(value);
    if (type === "bigint") return value + "n";
    if (type === "symbol") return "Symbol(" + quote(value.description ?? "") + ")";
    if (type === "function") {
      const text = Function.prototype.toString.call(value);
      const stands = /^(?:async\s*)?(?:function\b|class\b|\(|[\w$]+\s*=>)/.test(text) && !/\[native code]|coppice\$/.test(text);
      return holders.length === 0 && stands && text.length < ${MOST.source} ? text : "function(){}";
    }
    if (value === null || type !== "object") return Object.is(value, -0) ? "-0" : String(value);
    if (value === globalThis || value === document) return value === document ? "document" : "window";
    if (value instanceof Element) return "document.createElement(" + quote(value.localName) + ")";
    if (value instanceof Response) return "new Response(" + quote(bodies.get(value) ?? null) + ",{status:" + value.status + "})";
    if (value instanceof Date) return "new Date(" + value.getTime() + ")";
    if (value instanceof RegExp) return String(value);
    if (value instanceof Error) return (globalThis[value.name] ? value.name : "Error") + "(" + quote(value.message) + ")";
    const isFull = holders.length >= ${MOST.depth} || holders.includes(value) || (room -= 20) < 0;
    const part = (item) => inner(item, [...holders, value]);
    const list = (items) => "[" + (isFull ? "" : Array.from(items, part)) + "]";
    if (Array.isArray(value)) return list(value);
    for (const kind of [Map, Set, Uint8Array]) if (value instanceof kind) return "new " + kind.name + "(" + list(value) + ")";
    const field = (key) => {
      try { return (/^[a-z_$][\w$]*$/i.test(key) ? key : quote(key)) + ":" + part(value[key]); } catch { return []; }
    };
    return "{" + (isFull ? "" : Object.keys(value).flatMap(field)) + "}";
  };
  const escaped = (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0");
  return inner(top, []).replace(/[^\s -~]|[^\0-~]/g, escaped).replace(/<(?=\/script|!--)/gi, "\\x3c");
};`;
