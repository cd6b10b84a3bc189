const comparers = {
  text: (a, b) => a.localeCompare(b),
  number: (a, b) => a - b,
};

class Table {
  #plugins = [];
  constructor(columns, rows) {
    this.columns = new Map(columns.map((column) => [column.key, column]));
    this.rows = rows;
    this.options = { page: 1 };
  }
  use(plugin) {
    this.#plugins.push(plugin);
    plugin.install?.(this);
    this.#plugins.sort((a, b) => a.order - b.order);
    return this;
  }
  get visible() {
    return this.#plugins.reduce((rows, plugin) => plugin.transform(rows, this), this.rows);
  }
  render() {
    const cells = (row) => [...this.columns.values()].map(({ key, format = String }) => format(row[key]));
    return this.visible.map((row) => cells(row).join("|")).join("\n");
  }
}

const searching = {
  order: 1,
  install(table) {
    table.search = (text) => {
      table.options.words = text.toLowerCase().split(" ");
      table.options.page = 1;
    };
  },
  transform(rows, { options }) {
    const words = options.words || [];
    return rows.filter((row) => words.every((word) => row.name.toLowerCase().includes(word)));
  },
};

const sorting = {
  order: 2,
  install(table) {
    table.sortBy = (key) => {
      const { options } = table;
      options.sign = options.key === key ? -options.sign : 1;
      options.key = key;
    };
  },
  transform(rows, table) {
    const { key, sign } = table.options;
    if (!key) return rows;
    const compare = comparers[table.columns.get(key).type];
    return rows.toSorted((a, b) => sign * compare(a[key], b[key]));
  },
};

function paging(size) {
  return {
    order: 3,
    install(table) {
      table.nextPage = () => {
        table.options.page = table.options.page + 1;
      };
    },
    transform: (rows, table) => rows.slice((table.options.page - 1) * size, table.options.page * size),
  };
}

// The test.
const columns = [
  { key: "name", type: "text" },
  { key: "cents", type: "number", format: (cents) => (cents / 100).toFixed(2) },
];
const rows = ["Red pen", "Blue pen", "Ink", "Pencil", "Pen case"].map((name) => ({ name, cents: name.length * 25 }));
const table = new Table(columns, rows).use(paging(3)).use(sorting).use(searching);
table.search("PEN");
table.sortBy("cents");
table.sortBy("cents");
table.nextPage();
assert.strictEqual(table.render(), "Pencil|1.50");
