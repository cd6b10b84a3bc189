import bisect
import threading
from collections import namedtuple
from dataclasses import dataclass, asdict
from functools import lru_cache, partial, reduce
from operator import attrgetter

Batch = namedtuple("Batch", "day count price")


class OutOfStock(Exception):
    pass


@dataclass
class Sale:
    sku: str
    count: int
    cost: int = 0


class Shelf:
    def __init__(self):
        self._batches = []
        self._lock = threading.Lock()

    def __bool__(self):
        return any(batch.count for batch in self._batches)

    @property
    def count(self):
        return sum(map(attrgetter("count"), self._batches))

    def receive(self, batch):
        with self._lock:
            bisect.insort(self._batches, batch)

    def take(self, count):
        if count > self.count:
            raise OutOfStock(count - self.count)
        cost = 0
        while count > 0:
            first = self._batches[0]
            used = min(count, first.count)
            cost = cost + used * first.price
            count = count - used
            if used == first.count:
                del self._batches[0]
            else:
                self._batches[0] = first._replace(count=first.count - used)
        return cost


class Shelves(dict):
    def __missing__(self, sku):
        shelf = self[sku] = Shelf()
        return shelf


@lru_cache(maxsize=None)
def canonical(sku):
    return sku.strip().upper().replace("_", "-")


class Warehouse:
    def __init__(self, on_short):
        self.shelves = Shelves()
        self.sales = []
        self.on_short = on_short

    def apply(self, line):
        verb, sku, *numbers = line.split(",")
        handler = {"in": self._receive, "out": self._sell}[verb]
        handler(canonical(sku), *map(int, numbers))
        return self

    def _receive(self, sku, day, count, price):
        self.shelves[sku].receive(Batch(day, count, price))

    def _sell(self, sku, count):
        sale = Sale(sku, count)
        try:
            sale.cost = self.shelves[sku].take(count)
        except OutOfStock as short:
            self.on_short(sku, short.args[0])
        else:
            self.sales.append(sale)


def reorder(orders, sku, count):
    orders[sku] = orders.get(sku, 0) + count


def close_day(lines):
    orders = {}
    warehouse = reduce(Warehouse.apply, lines, Warehouse(partial(reorder, orders)))
    left = sorted(sku for sku, shelf in warehouse.shelves.items() if shelf)
    return [asdict(sale)["cost"] for sale in warehouse.sales], orders, left


# The test.
LINES = ["in,a_1,5,3,20", "in,A-1,2,2,10", "in,b,1,1,7", "out, a-1,3", "out,b,1", "out,b,4", "out,a-1,3"]
assert close_day(LINES) == ([40, 7], {"B": 4, "A-1": 1}, ["A-1"])
