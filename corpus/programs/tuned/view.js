let current = null;

function useState(initial) {
  const owner = current;
  const slot = owner.cursor++;
  if (!(slot in owner.slots)) owner.slots[slot] = initial;
  const update = (change) => {
    owner.slots[slot] = typeof change === "function" ? change(owner.slots[slot]) : change;
    owner.render();
  };
  return [owner.slots[slot], update];
}

const h = (tag, props, ...children) => ({ tag, props: props || {}, children: children.flat() });

function expand(node) {
  if (typeof node !== "object") return node;
  if (typeof node.tag === "function") return expand(node.tag(node.props));
  return { ...node, children: node.children.filter((child) => child !== false).map(expand) };
}

function createRoot(component) {
  const root = {
    slots: [],
    render() {
      current = root;
      root.cursor = 0;
      root.tree = expand(h(component));
    },
    find(id, node = root.tree) {
      if (node.props?.id === id) return node;
      return node.children?.map((child) => root.find(id, child)).find(Boolean);
    },
    fire(id, event, detail) {
      root.find(id).props["on" + event](detail);
    },
  };
  root.render();
  return root;
}

const textOf = (node) => (node.children ? node.children.map(textOf).join(" ") : String(node));

const FILTERS = {
  all: () => true,
  open: (todo) => !todo.done,
};

function Row({ todo, onToggle }) {
  return h("li", { id: todo.title, onClick: () => onToggle(todo.title) }, todo.done && "x", todo.title);
}

function Todos() {
  const [todos, setTodos] = useState([]);
  const [filter, setFilter] = useState("all");
  function add(text) {
    const title = text.trim();
    if (title.length > 0 && !todos.some((todo) => todo.title === title)) setTodos([...todos, { title, done: false }]);
  }
  const toggle = (title) => {
    setTodos((all) => all.map((todo) => (todo.title === title ? { ...todo, done: !todo.done } : todo)));
  };
  const shown = todos.filter(FILTERS[filter]);
  return h(
    "main",
    null,
    h("input", { id: "new", onSubmit: add }),
    h("select", { id: "filter", onChange: setFilter }),
    shown.map((todo) => h(Row, { todo, onToggle: toggle })),
    h("p", null, todos.length - shown.length, "hidden"),
  );
}

// The test.
const app = createRoot(Todos);
for (const title of ["milk ", "milk", " ", "eggs"]) app.fire("new", "Submit", title);
app.fire("milk", "Click");
app.fire("filter", "Change", "open");
assert.strictEqual(textOf(app.tree).trim(), "eggs 1 hidden");
