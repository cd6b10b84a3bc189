function createClock() {
  const timers = [];
  let now = 0;
  return {
    now: () => now,
    after(delay, action) {
      timers.push({ due: now + delay, action });
    },
    run() {
      while (timers.length > 0) {
        timers.sort((a, b) => a.due - b.due);
        const timer = timers.shift();
        now = timer.due;
        timer.action();
      }
    },
  };
}

class Queue {
  constructor(clock, transport, { parallel, attempts }) {
    this.clock = clock;
    this.transport = transport;
    this.free = parallel;
    this.attempts = attempts;
    this.waiting = [];
    this.report = [];
  }
  add(name, size) {
    this.waiting.push({ name, size, failures: 0 });
    this.pump();
  }
  pump() {
    if (this.free < 1 || this.waiting.length === 0) return;
    const upload = this.waiting.shift();
    this.free = this.free - 1;
    this.transport.send(upload, this.settle.bind(this, upload));
  }
  settle(upload, error) {
    this.free++;
    if (error) this.retry(upload, error);
    else this.report.push(`${upload.name}@${this.clock.now()}`);
    this.pump();
  }
  retry(upload, error) {
    upload.failures = upload.failures + 1;
    if (error.isTemporary && upload.failures < this.attempts) {
      this.clock.after(10 * 2 ** upload.failures, () => {
        this.waiting.unshift(upload);
        this.pump();
      });
    } else {
      this.report.push(`${upload.name}!${error.message}`);
    }
  }
}

function flakyTransport(clock, outages) {
  function errorFor(upload) {
    if (upload.size > 100) return new Error("too large");
    if (outages[upload.name]-- > 0) return Object.assign(new Error("busy"), { isTemporary: true });
    return null;
  }
  return {
    send(upload, done) {
      clock.after(upload.size, () => done(errorFor(upload)));
    },
  };
}

// The test.
const clock = createClock();
const queue = new Queue(clock, flakyTransport(clock, { a: 1, d: 9 }), { parallel: 2, attempts: 2 });
queue.add("a", 5);
queue.add("b", 200);
queue.add("c", 7);
queue.add("d", 1);
clock.run();
assert.strictEqual(queue.report.join(), "c@12,a@30,d!busy,b!too large");
