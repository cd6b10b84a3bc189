class Rope {
  #text = "";
  #marks = [];
  get length() {
    return this.#text.length;
  }
  mark(position) {
    const mark = { position };
    this.#marks.push(mark);
    return mark;
  }
  splice(start, count, text = "") {
    const removed = this.#text.slice(start, start + count);
    this.#text = this.#text.slice(0, start) + text + this.#text.slice(start + count);
    for (const mark of this.#marks) {
      if (mark.position > start - 1) mark.position = Math.max(start, mark.position - count) + text.length;
    }
    return removed;
  }
  [Symbol.toPrimitive]() {
    return this.#text;
  }
}

class Insert {
  constructor(start, text) {
    this.start = start;
    this.text = text;
  }
  run(rope) {
    rope.splice(this.start, 0, this.text);
  }
  undo(rope) {
    rope.splice(this.start, this.text.length);
  }
  absorb(next) {
    const follows = next instanceof Insert && next.start === this.start + this.text.length;
    if (follows && next.text !== " ") this.text += next.text;
    return follows && next.text !== " ";
  }
}

class Erase {
  constructor(start) {
    this.start = start;
  }
  run(rope) {
    this.removed = rope.splice(this.start, 1);
  }
  undo(rope) {
    rope.splice(this.start, 0, this.removed);
  }
}

function createEditor() {
  const rope = new Rope();
  const cursor = rope.mark(0);
  const done = [];
  function perform(command) {
    command.run(rope);
    if (!done.at(-1)?.absorb?.(command)) done.push(command);
  }
  const keys = new Map()
    .set("<", () => (cursor.position = Math.max(0, cursor.position - 1)))
    .set("^", () => done.pop().undo(rope))
    .set("#", () => {
      if (cursor.position > 0) perform(new Erase(cursor.position - 1));
    });
  return {
    type(text) {
      for (const key of text) {
        const action = keys.get(key) || (() => perform(new Insert(cursor.position, key)));
        action();
      }
    },
    show: () => `${rope}|${cursor.position}/${rope.length}`,
  };
}

// The test.
const editor = createEditor();
editor.type("one two^ tree<<<h#^");
assert.ok(editor.show() === "one three|6/9");
