const kNext = Symbol("next");

function Node(key, value, expires) {
  this.key = key;
  this.value = value;
  this.expires = expires;
}

function List() {
  this.head = this.tail = null;
}
List.prototype.append = function (node) {
  node.previous = this.tail;
  node[kNext] = null;
  if (this.tail) this.tail[kNext] = node;
  else this.head = node;
  this.tail = node;
};
List.prototype.unlink = function (node) {
  if (node.previous) node.previous[kNext] = node[kNext];
  else this.head = node[kNext];
  if (node[kNext]) node[kNext].previous = node.previous;
  else this.tail = node.previous;
};
List.prototype[Symbol.iterator] = function* () {
  for (let node = this.head; node; node = node[kNext]) yield node;
};

const withStats = {
  count(kind) {
    this.stats[kind] = (this.stats[kind] || 0) + 1;
  },
  ratio() {
    return this.stats.hit / (this.stats.hit + this.stats.miss);
  },
};

class Cache {
  constructor({ size = 2, ttl = 10, now, onEvict } = {}) {
    Object.assign(this, { size, ttl, now, onEvict });
    this.index = new Map();
    this.order = new List();
    Object.defineProperty(this, "stats", { value: {}, enumerable: false });
  }
  drop(node, reason) {
    this.order.unlink(node);
    this.index.delete(node.key);
    this.onEvict?.(node.key, reason);
  }
  fetch(key, load) {
    let node = this.index.get(key);
    if (node && node.expires < this.now()) {
      this.drop(node, "stale");
      node = undefined;
    }
    this.count(node ? "hit" : "miss");
    if (node) {
      this.order.unlink(node);
    } else {
      node = new Node(key, load(key), this.now() + this.ttl);
      this.index.set(key, node);
    }
    this.order.append(node);
    if (this.index.size > this.size) this.drop(this.order.head, "full");
    return node.value;
  }
  *[Symbol.iterator]() {
    for (const { key } of this.order) yield key;
  }
}
Object.assign(Cache.prototype, withStats);

function replay(requests) {
  let time = 0;
  const evicted = [];
  const cache = new Cache({ now: () => time, onEvict: (key, reason) => evicted.push(key + ":" + reason) });
  for (const [at, key] of requests) {
    time = at;
    cache.fetch(key, (name) => name.toUpperCase());
  }
  return [[...cache].join(""), evicted.join(), cache.ratio()].join(" ");
}

// The test.
assert.strictEqual(
  replay([
    [0, "a"],
    [1, "b"],
    [2, "a"],
    [3, "c"],
    [20, "a"],
  ]),
  "ca b:full,a:stale 0.2",
);
