function compose(layers) {
  return (context) => {
    const step = (index) => layers[index] && layers[index](context, () => step(index + 1));
    step(0);
    return context.response;
  };
}

class Router {
  routes = [];
  static compile(path) {
    return new RegExp("^" + path.replace(/:(\w+)/g, "(?<$1>[^/]+)") + "$");
  }
  get layer() {
    return (context, next) => {
      for (const { method, pattern, handle } of this.routes) {
        const match = pattern.exec(context.path);
        if (match && method === context.method) {
          context.params = { ...match.groups };
          return handle(context);
        }
      }
      return next();
    };
  }
}
for (const method of ["get", "post"]) {
  Router.prototype[method] = function (path, handle) {
    this.routes.push({ method: method.toUpperCase(), pattern: Router.compile(path), handle });
    return this;
  };
}

function catchErrors(context, next) {
  try {
    next();
  } catch (error) {
    if (!error.status) throw error;
    context.send(error.status, error.message);
  }
}

function rateLimit(most) {
  const counts = new Map();
  return (context, next) => {
    counts.set(context.user, (counts.get(context.user) || 0) + 1);
    if (counts.get(context.user) > most) context.fail(429, "slow down");
    next();
  };
}

const baseContext = {
  send(status, body) {
    this.response = status + " " + body;
  },
  fail(status, message) {
    throw Object.assign(new Error(message), { status });
  },
};

function createServer() {
  const votes = { tea: 0, milk: 0 };
  const router = new Router();
  router.post("/votes/:name", (context) => {
    if (!(context.params.name in votes)) context.fail(404, "unknown");
    votes[context.params.name] += 1;
    context.send(201, "counted");
  });
  router.get("/winner", (context) => {
    const [winner] = Object.keys(votes).sort((a, b) => votes[b] - votes[a]);
    context.send(200, winner + "=" + votes[winner]);
  });
  const handle = compose([catchErrors, rateLimit(2), router.layer]);
  return (user, line) => {
    const [method, path] = line.split(" ");
    return handle(Object.assign(Object.create(baseContext), { user, method, path }));
  };
}

// The test.
const request = createServer();
const answers = ["milk", "gin", "milk"].map((name) => request("ann", "POST /votes/" + name));
request("bob", "POST /votes/milk");
answers.push(request("bob", "GET /winner"));
assert.strictEqual(answers.join(), "201 counted,404 unknown,429 slow down,200 milk=2");
