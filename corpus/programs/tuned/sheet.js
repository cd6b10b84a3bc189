let tracking = null;

function signal(value) {
  const watchers = new Set();
  return {
    get value() {
      if (tracking) watchers.add(tracking);
      return value;
    },
    set value(next) {
      if (next === value) return;
      value = next;
      [...watchers].forEach((watcher) => watcher());
    },
  };
}

function effect(run) {
  const rerun = () => {
    const outer = tracking;
    tracking = rerun;
    try {
      run();
    } finally {
      tracking = outer;
    }
  };
  rerun();
}

function* tokens(text) {
  for (const match of text.matchAll(/(?<number>\d+)|(?<cell>[A-Z]\d)|(?<sign>\S)/g)) {
    const [kind, word] = Object.entries(match.groups).find(([, found]) => found !== undefined);
    yield { kind, word };
  }
}

const OPERATORS = {
  "+": { rank: 1, apply: (a, b) => a + b },
  "-": { rank: 1, apply: (a, b) => a - b },
  "*": { rank: 2, apply: (a, b) => a * b },
};

class Parser {
  constructor(text) {
    this.queue = Array.from(tokens(text));
  }
  get next() {
    return this.queue[0];
  }
  atom() {
    const token = this.queue.shift();
    if (token.word === "(") {
      const inner = this.expression(0);
      this.queue.shift();
      return inner;
    }
    return { type: token.kind, word: token.word };
  }
  expression(least) {
    let left = this.atom();
    while (this.next && OPERATORS[this.next.word]?.rank > least) {
      const { word } = this.queue.shift();
      left = { type: "binary", word, operands: [left, this.expression(OPERATORS[word].rank)] };
    }
    return left;
  }
}

class Sheet {
  cells = new Proxy({}, { get: (all, name) => (all[name] ??= signal(0)) });
  errors = [];
  visitNumber = (node) => Number(node.word);
  visitCell(node) {
    return this.cells[node.word].value;
  }
  visitBinary({ word, operands }) {
    return OPERATORS[word].apply(...operands.map(this.visit, this));
  }
  visit(node) {
    const name = "visit" + node.type[0].toUpperCase() + node.type.slice(1);
    return this[name](node);
  }
  set(name, entry) {
    if (typeof entry !== "string") {
      this.cells[name].value = entry;
      return this;
    }
    const tree = new Parser(entry).expression(0);
    effect(() => {
      this.cells[name].value = this.visit(tree);
    });
    return this;
  }
  toJSON() {
    return ["A1", "B1", "C1"].map((name) => this.cells[name].value);
  }
}

// The test.
const sheet = new Sheet().set("A1", 2).set("B1", "A1 * (3 + A1) - 1 - 1").set("C1", "B1 + A1 * 2");
sheet.set("A1", 4);
assert.strictEqual(JSON.stringify(sheet), "[4,26,34]");
