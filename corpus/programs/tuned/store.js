class Emitter {
  #handlers = new Map();
  on(name, handler) {
    if (!this.#handlers.has(name)) this.#handlers.set(name, new Set());
    this.#handlers.get(name).add(handler);
    return () => this.#handlers.get(name).delete(handler);
  }
  emit(name, ...args) {
    for (const handler of this.#handlers.get(name) || []) handler(...args);
  }
}

const reducers = {
  add(state, { sku, count = 1 }) {
    const known = state.items.find((item) => item.sku === sku);
    const items = known
      ? state.items.map((item) => (item === known ? { ...item, count: item.count + count } : item))
      : [...state.items, { sku, count }];
    return { ...state, items };
  },
  remove: (state, action) => ({ ...state, items: state.items.filter((item) => item.sku !== action.sku) }),
  coupon(state, { code }) {
    return Object.assign({}, state, { coupon: code.trim().toUpperCase() });
  },
  clear: () => ({ items: [], coupon: null }),
};

class Store extends Emitter {
  static #initial = { items: [], coupon: null };
  #state = Store.#initial;
  #history = [];
  constructor(middleware = []) {
    super();
    this.dispatch = middleware.reduceRight((next, wrap) => wrap(this)(next), this.#apply.bind(this));
  }
  get state() {
    return this.#state;
  }
  #apply(action) {
    this.#history.push(this.#state);
    this.#state = reducers[action.type](this.#state, action);
    this.emit("change", this.#state);
  }
  undo() {
    if (this.#history.length > 0) this.#state = this.#history.pop();
    this.emit("change", this.state);
  }
}

const CATALOG = new Map([
  ["pen", { cents: 150, stock: 5 }],
  ["ink", { cents: 700, stock: 1 }],
  ["pad", { cents: 300, stock: 9 }],
]);

const limitStock = (store) => (next) => (action) => {
  if (action.type === "add") {
    const held = store.state.items.find(({ sku }) => sku === action.sku)?.count ?? 0;
    const room = CATALOG.get(action.sku).stock - held;
    if (room < 1) return;
    action = { ...action, count: Math.min(room, action.count || 1) };
  }
  next(action);
};

const logged = [];
const logger = () => (next) => (action) => {
  logged.push(action.type);
  return next(action);
};

function memoize(compute) {
  const cache = new WeakMap();
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key);
  };
}

const subtotal = memoize((items) => items.reduce((sum, item) => sum + item.count * CATALOG.get(item.sku).cents, 0));

function total({ items, coupon }) {
  let cents = subtotal(items);
  switch (coupon) {
    case "TEN":
      cents = cents - Math.round(cents / 10);
      break;
    case "SHIP":
      return cents;
  }
  return cents + (cents > 1500 ? 0 : 400);
}

function mount(store) {
  const view = { text: "", renders: 0 };
  store.on("change", (state) => {
    view.renders++;
    view.text = `${state.items.length} lines, ${(total(state) / 100).toFixed(2)}`;
  });
  return view;
}

// The test.
const store = new Store([logger, limitStock]);
const view = mount(store);
store.dispatch({ type: "add", sku: "pen", count: 2 });
store.dispatch({ type: "add", sku: "ink" });
store.dispatch({ type: "add", sku: "ink" });
store.dispatch({ type: "add", sku: "pad" });
store.dispatch({ type: "add", sku: "pen", count: 9 });
store.dispatch({ type: "coupon", code: " ten" });
store.dispatch({ type: "remove", sku: "pad" });
store.dispatch({ type: "clear" });
store.undo();
assert.strictEqual(view.text, "2 lines, 17.05");
