class Bus {
  constructor() {
    this.topics = {};
    this.paused = false;
    this.backlog = [];
  }
  subscribe(topic, handler) {
    const key = topic.toLowerCase();
    this.topics[key] = (this.topics[key] || []).concat(handler);
  }
  publish(topic, data) {
    if (this.paused === true) {
      this.backlog.push([topic, data]);
      return;
    }
    const handlers = this.topics[topic.toLowerCase()];
    if (handlers && handlers.length > 0) handlers.forEach((handler) => handler(data));
  }
  pause() {
    this.paused = true;
  }
  resume() {
    this.paused = false;
    while (this.backlog.length > 0) this.publish(...this.backlog.shift());
  }
}
function counter(bus) {
  const counts = { sold: 0 };
  function onSale(sale) {
    if (sale.count > 0 && sale.paid === true) counts.sold = counts.sold + sale.count;
  }
  bus.subscribe("Sale", onSale);
  return counts;
}
// The test.
const bus = new Bus();
const counts = counter(bus);
bus.publish("sale", { count: 2, paid: true });
bus.pause();
bus.publish("SALE", { count: 3, paid: true });
bus.publish("sale", { count: 3, paid: false });
bus.resume();
assert.strictEqual(counts.sold, 5);
