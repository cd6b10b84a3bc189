/** For each grammar, a valid text with many of its constructs. Each holds the word `needle` once. */
export const SAMPLES: Record<string, string> = {
  c: String.raw`#define TWICE(x) ((x) + (x))
#ifdef WIDE
typedef long count;
#else
typedef int count;
#endif
/* A list of points. */
struct point { int x, y; unsigned flag : 1; struct point *next; };
enum colour { RED, GREEN = 4 };
static struct point origin = { 1, 2, 0, 0 }, table[3];
int report(const char *format, ...);

static count walk(struct point *p, int limit) {
  count seen = 0;
  for (int i = 0; p && i < limit; i++, p = p->next) {
    switch (p->x) {
    case RED: continue;
    case GREEN: seen += TWICE(p->y); break;
    default: goto done;
    }
  }
done:
  do { limit >>= 1; } while (limit > (int)sizeof(count));
  return seen ? seen : -1;
}

int main(void) {
  if (walk(&origin, 3) > table[1].x) report("needle %d\n", 'a');
  else while (origin.x--) ;
  return 0;
}
`,
  js: `// A queue of jobs.
const LIMIT = 3, names = ["a", 'b', \`c\${LIMIT + 1}\`];
class Queue extends Array {
  static empty = new Queue();
  get size() { return this.length; }
  async run(first, { retries = 2, ...rest } = {}) {
    outer: for (const job of this) {
      try { await job(first, ...names); } catch (error) { continue outer; } finally { retries--; }
    }
    return rest?.done ?? /^x[0-9]+$/i.test(first);
  }
}
function* count(from) { while (from < LIMIT) yield from++; }
(function (global) {
  var [one, two = 2] = count(0);
  switch (typeof one) { case "number": global.total = one ? two : -1; break; default: throw new Error("needle"); }
  if (!two) { do one--; while (one); } else global.make = (x) => ({ x, [one]: two, twice() { return 2 * x; } });
})(globalThis);
`,
  html: `<!DOCTYPE html>
<html lang="en"><head><title>Shop</title>
<style>.price, #cart > li:hover { color: red; margin: 0 auto } @media (min-width: 40em) { p { display: none } }</style>
</head><body onload="start(1); stop()">
<!-- the cart -->
<ul id="cart" style="color: blue; top: 1px"><li class="price big">One<li>Two &amp; <b>three</b></ul>
<table><tr><td><input type=text disabled value='needle'></td></tr></table>
<script>function start(n) { document.title = "n" + n; }</script>
</body></html>
`,
  css: `@import url("base.css");
:root { --gap: 4px; }
a.external[href^="http"]::after, nav > ul li:not(.last) { content: "needle"; margin: calc(var(--gap) * 2) 0 !important; }
@media screen and (max-width: 600px) { #menu { color: #fff; } }
@keyframes spin { from { opacity: 0; } to { opacity: 1; } }
`,
  scss: `@use "sass:math";
$gaps: (small: 4px, large: 2 * 8px) !default; // By size.
@function half($size) { @return math.div($size, 2); }
@mixin pad($size: 1px) { padding: half($size) { top: 0 } }
@each $name, $gap in $gaps {
  .pad-#{$name}:not(.last), a > b { @include pad($gap); &:hover { content: "needle #{$name}"; } }
}
`,
  sass: `@use "sass:math"
// Gaps,
   by size.
$gaps: (small: 4px, large: 2 * 8px) !default
=pad($size: 1px)
  padding: math.div($size, 2)
@each $name, $gap in $gaps
  .pad-#{$name},
  a > b
    +pad($gap)
    &:hover
      content: "needle"
`,
  less: `@import (reference) "base";
@gap: 4px; // It's small.
.pad(@size: 1px; @side: top) when (@size > 0) { padding-@{side}: (@size / 2); }
.plain { color: fade(#fff, 50%) }
.menu-@{gap}, a > b { .pad(@gap; left); .plain; &:extend(.plain all); &:hover { content: ~"needle @{gap}"; } }
`,
  json: `{"name": "shop", "tags": ["a", "needle", []], "size": {"width": 1.5e3, "deep": [{"ok": true}, null]}}\n`,
  ts: `interface Shape<T = number> { readonly sides: T; name?: string }
type Maybe<T> = T | undefined;
enum Kind { Round, Square = 4 }
export function area<T extends Shape>(shape: T, scale: number = 1): Maybe<number> {
  const sides = shape.sides as number;
  return sides > Kind.Square ? sides * scale : fail("needle");
}
`,
  tsx: `const List = ({ items }: { items: string[] }) => (
  <ul className="list" {...rest}>
    {items.map((item) => <li key={item}>needle {item}</li>)}
    <hr />
  </ul>
);
`,
  cpp: `namespace shapes {
template <typename T, int N = 2> class Box : public Base<T> {
public:
  explicit Box(const T &value) : value_(value) {}
  auto get() const -> T { return [this](int i) { return value_ + i; }(N); }
private:
  T value_;
};
}
int main() { for (auto &box : boxes) std::cout << box.get() << "needle"; }
`,
  python: `"""Totals of orders."""
import os, sys as system
from collections import Counter, deque

LIMIT = 10


@register("orders")
class Ledger(Base):
    def __init__(self, rows, *, name="x"):
        self.rows = [row for row in rows if row]

    async def total(self, rate=1):
        # Refunds count too.
        result = 0
        for key, row in enumerate(self.rows):
            if row.price > LIMIT and not row.free:
                result += row.price * rate
            elif row:
                continue
            else:
                print(f"{key}: none", file=system.stderr)
        try:
            with open(os.devnull) as sink:
                await sink.write({"a": (1, 2), "b": lambda x: x[1:]})
        except (OSError, ValueError) as error:
            raise RuntimeError("""no
  sink""") from error
        finally:
            del key
        return result
`,
  rust: `use std::{collections::HashMap, fmt::Debug};

/// A shape.
#[derive(Debug, Clone)]
pub enum Shape<T> { Dot, Line(T, T), Box { width: T, height: T } }

pub struct Canvas<'a> { name: &'a str, shapes: Vec<Shape<u32>> }

impl<'a> Canvas<'a> {
    pub fn area(&self, scale: u32) -> Option<u32> {
        let mut sizes = HashMap::new();
        for (index, shape) in self.shapes.iter().enumerate() {
            let size = match shape {
                Shape::Box { width, height } if *width > 0 => width * height,
                Shape::Line(from, _) => *from,
                _ => 0,
            };
            if size > 1 { sizes.insert(index, size * scale); } else { println!("{}", self.name); }
        }
        sizes.values().map(|size| size + 1).max()
    }
}

mod inner { pub const LIMIT: [u8; 2] = [1, 2]; }
`,
  go: `package ledger

import (
	"fmt"
	str "strings"
)

const Limit, Least = 10, 1

// A Row is one order.
type Row[T any] struct {
	Name, Shop string
	Price      T
}

func (r *Row[T]) Label(upper bool) (string, error) {
	if name := r.Name; upper && name != "" {
		return str.ToUpper(name), nil
	} else {
		return "", fmt.Errorf("no name in %v", r.Shop)
	}
}

func total(rows []Row[int]) int {
	var sum int
	sizes := map[string]int{"a": 1, "b": 2}
	for _, row := range rows[1:] {
		switch row.Shop {
		case "a", "b":
			sum += row.Price * sizes[row.Shop]
		default:
			defer func() { sum++ }()
		}
	}
	return sum
}
`,
  java: `package shop;

import java.util.List;
import java.util.function.Function;

/** Totals of orders. */
public final class Ledger<T extends Comparable<T>> implements Runnable {
  private static int limit = 10, least;
  enum Kind { SALE, REFUND }
  record Row(String name, int price) {}

  Ledger(int start) { least = start; }

  @Override
  public void run() {}

  int total(List<Row> rows, Function<Row, Integer> price) throws Exception {
    int sum = 0;
    for (Row row : rows) {
      if (row.price() > limit && row != null) sum += price.apply(row);
      else System.out.println("none: " + row.name());
    }
    try {
      rows.forEach(row -> new Ledger<String>(1).run());
    } catch (RuntimeException error) {
      throw new Exception(error);
    }
    return sum > 0 ? sum : new int[] {1, 2}[0];
  }
}
`,
  xml: `<?xml version="1.0"?>
<template>
  <!-- A list. -->
  <Panel title="Orders" :open="count > 1" on:click={() => close()}>
    <Row v-for="row in rows" key='id' />
    <p>Total <b>due</b><div>now</div></p>
  </Panel>
</template>
<script setup lang="ts">
const count = rows.length < 2 ? 1 : 2;
</script>
<style>p { color: red; margin: 0 }</style>
`,
  shell: `#!/bin/sh
# Totals of orders.
limit=10
total() {
  for row in "$@" extra; do
    if [ "$row" -gt "$limit" ]; then echo "large: $row" >&2; else printf '%s' "$row" | wc -c; fi
  done
}
case $1 in
  sum | add) total 1 20 && echo done ;;
  *) exit 2 ;;
esac
`,
  yaml: `# The orders.
name: ledger
limits: [10, 20, { least: 1 }]
jobs:
  total:
    steps:
      - run: sum rows
        when: "always"
      - name: report
        with:
          format: text
          notes: |
            first line
            second line
  clean: true
`,
  toml: `# The orders.
name = "ledger"
limits = [10, 20, 30]

[jobs.total]
when = { day = "monday", hour = 9 }
notes = 'first line'

[[steps]]
run = "sum rows"
retries = 2
`,
};
