const STATES = Object.freeze({
  draft: { submit: "review" },
  review: { approve: "live", reject: "draft" },
  live: { retire: "gone" },
});

class Machine {
  static guards = {};
  constructor(document) {
    this.document = document;
    this.state = "draft";
    this.trail = [];
  }
  send(event, user) {
    const target = STATES[this.state][event];
    if (!target || !this.allows(event, user)) {
      this.trail.push("!" + event);
      return false;
    }
    this[`leave_${this.state}`]?.(user);
    this.state = target;
    this[`enter_${target}`]?.(user);
    this.trail.push(event);
    return true;
  }
  allows(event, user) {
    return (this.constructor.guards[event] || []).every((guard) => guard.call(this, user));
  }
}

function isEditor(user) {
  return user.roles.includes("editor");
}
function isNotAuthor(user) {
  return user.name !== this.document.author;
}

class Article extends Machine {
  static guards = { approve: [isEditor, isNotAuthor], reject: [isEditor] };
  leave_draft(user) {
    this.document.author = user.name;
    this.document.version = this.document.version + 1;
  }
  enter_live() {
    slugs.claim(this.document);
  }
  toString() {
    return `${this.document.slug}@${this.document.version} ${this.trail.join(">")}`;
  }
}

const slugs = (() => {
  const taken = new Set(["hello-world"]);
  const slugify = (title) => title.toLowerCase().replace(/\W+/g, "-");
  function claim(document) {
    let slug = slugify(document.title);
    for (let count = 2; taken.has(slug); count++) slug = slugify(document.title) + "-" + count;
    taken.add(slug);
    document.slug = slug;
  }
  return { claim };
})();

function publish(title, steps) {
  const article = new Article({ title, version: 0 });
  steps.forEach(([event, user]) => article.send(event, user));
  return `${article}`;
}

// The test.
const ann = { name: "ann", roles: ["editor"] };
const bob = { name: "bob", roles: ["editor"] };
const cat = { name: "cat", roles: [] };
const steps = [
  ["submit", ann],
  ["reject", bob],
  ["submit", ann],
  ["approve", ann],
  ["approve", cat],
  ["approve", bob],
];
assert.strictEqual(publish("Hello World", steps), "hello-world-2@2 submit>reject>submit>!approve>!approve>approve");
