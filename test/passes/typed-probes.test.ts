import { expect, test } from "vitest";
import { GRAMMARS } from "../../grammars/index.js";
import { instrumented } from "../../src/passes/instrument.js";
import { has } from "../support/cli.js";
import { draftOf } from "../support/drafts.js";
import { execute, TOOL_OF } from "../support/traces.js";

const GO = `package main

import (
	"fmt"
	. "strings"
)

const size, ratio = 2, 1.5

type kind uint8
type pair struct { n int; next *pair; grid [size]int }

func (k kind) String() string { fmt.Print("named "); return "k" }
func (p *pair) bump() { p.n++ }
func two() (int, error) { return 2, nil }
func again() (int, error) { return two() }
func first[T any](all ...T) T { return all[0] }
func main() {
	var p pair
	var wide int64 = 1 << p.n
	var small, k = uint8(200), kind(1)
	words, seen := Split("a é", " "), map[string]int{"a": 1}
	counts := []int{4, 5}
	n, _ := again()
	_, isThere := seen["b"]
	var m, _ = two()
	p.bump()
	p.grid[1], seen["c"] = n*size, m
	p.grid[0]++
	at, part := &p.grid[1], p.grid[:1]
	ready := make(chan int, size)
	ready <- n
	select { case got, isOpen := <-ready: fmt.Println(got, isOpen); default: }
outer:
	for i := range words {
		switch v := interface{}(i).(type) {
		case int: if p.next != nil && p.next.n > v { break outer }
		}
		defer func() { fmt.Println(first(words...)) }()
	}
	fmt.Println(two())
	fmt.Println(pair{n: n}.n, wide, small+1, k, isThere, *at, part, ratio*float64(n), counts[n-1], words[1], size<<n)
}`;

const RUST = `use std::collections::HashMap;
const SIZE: usize = 1 + 1;
const fn twice(n: usize) -> usize { n * 2 }
#[derive(Default, Debug)]
struct Pair { n: u8, names: Vec<String> }
impl Pair {
    fn bump(&mut self) -> &mut u8 { self.n += 1; &mut self.n }
    fn spend(self) -> usize { self.names.len() }
}
mod inner { pub mod deep { pub fn same<T>(value: T) -> T { value } } }
macro_rules! sum { ($($n:expr),*) => { vec![$($n),*].iter().sum::<i32>() } }
fn parse(text: &str) -> Result<u64, Box<dyn std::error::Error>> { Ok(text.parse::<u64>()? << 40) }
fn main() {
    let mut pair = Pair::default();
    let late;
    let (mut counts, grid) = (Vec::new(), [0; SIZE + 1]);
    *pair.bump() += 2;
    pair.names.push("é; )".to_string());
    counts.push(4u8);
    counts.extend(vec![5; twice(1)]);
    late = counts[1] as usize + grid.len();
    #[cfg(any())]
    missing(late);
    let late = late * 2;
    let mut seen = HashMap::new();
    while counts.len() > 2 { seen.insert(counts.pop(), ']'); }
    let shown: Box<dyn Fn(usize) -> String> = Box::new(move |n| format!("{}{:w$}", n + late, 1, w = 3));
    let part = &counts[..];
    let size = match part { [n, ..] if *n > 1 => inner::deep::same(*n), _ => panic!("none") };
    if let Some(name) = pair.names.first() { println!("{name}"); }
    assert_eq!(sum!(1, 2), 3);
    println!("{} {} {:?} {:?} {:?}", shown(1), size, seen, parse("3").ok(), counts);
    println!("{} {}", pair.n + 0, pair.spend());
}`;

const JAVA = `import java.util.*;
public class input {
  static final int TWO = 2;
  enum Kind { A, B }
  record Pair(int n, String name) {}
  static class Base { final int n; Base(int n) { this.n = n; } public String toString() { System.out.print("named "); return "b"; } }
  static class Leaf extends Base { Leaf(int n) { super(n + 1); } }
  static void show(char unit) { System.out.println("char " + unit); }
  static void show(Object value) { System.out.println("object " + value); }
  static <T> List<T> none() { return new ArrayList<>(); }
  public static void main(String[] args) throws Exception {
    final int one = 1;
    byte small = one + TWO;
    char unit = 'é';
    Integer boxed = 3;
    int[] counts = {4, 5};
    List<String> names = none();
    int late;
    if (small > 2 && (late = small) > 0) show(late);
    for (int i = 0; i < TWO; i++, names.add("a\\n")) counts[i] += i;
    switch (counts.length) { case one: break; case TWO: show(unit); default: show(boxed); }
    Runnable runner = () -> show(new Leaf(boxed));
    runner.run();
    names.forEach(name -> show(name.length()));
    Object pair = new Pair(Kind.B.ordinal(), names.get(0));
    if (pair instanceof Pair known && known.n() > 0) show(switch (Kind.A) { case A -> known.n() * 1.5f; case B -> 0; });
    try (var text = new java.io.StringReader("x")) { show(text.read() + counts[1] + String.valueOf(names.size())); }
  }
}`;

const CPP = `#include <algorithm>
#include <array>
#include <cassert>
#include <iostream>
#include <memory>
#include <vector>
constexpr int twice(int n) { return n * 2; }
enum class Kind { A, B };
struct Flags { unsigned low : 3; static const int MOST = 7; int sum() const { return low + MOST; } };
struct Pinned { int n; Pinned(int n) : n(n) {} Pinned(const Pinned &) = delete; };
void show(char unit) { std::cout << "char " << unit; }
void show(long n) { std::cout << "long " << n; }
Pinned pinned(int n) { return Pinned(n + 1); }
std::unique_ptr<int> boxed(int n) { auto box = std::make_unique<int>(n); return box; }
template <int N, class... All> long total(All... all) { std::array<int, N + 1> grid{}; return (all + ...) + grid.size(); }
int main() {
  const int one = 1;
  constexpr int two = twice(one);
  int left = 3, right = 4, sizes[twice(one)] = {};
  char unit = 'a';
  long wide = 5;
  Flags flags{5};
  Kind kind = Kind::B;
  std::vector<int> counts{left, two};
  std::swap(left, right);
  int &first = counts[0];
  first += flags.low + flags.sum();
  assert(left > right);
  static_assert(twice(one) == 2);
  if constexpr (twice(one) > 1) show(unit);
  switch (kind) { case Kind::B: show(wide); default: break; }
  Pinned kept = pinned(left);
  for (auto &[n] : std::vector<std::array<int, 1>>{{left}}) n++;
  std::sort(counts.begin(), counts.end(), [&](int a, int b) { return a * one < b; });
  for (int count : counts) std::cout << count * 0.5 << ' ';
  std::string word = "a\\"";
  std::cout << word.size() << counts.at(1);
  std::cout << kept.n << *boxed(right) << sizes[one] << total<2>(left, wide) << left - right;
}`;

const PROGRAMS = [
  [
    "cpp",
    CPP,
    {
      "left - right": "1",
      "count * 0.5": "10.",
      "total<2>(left, wide)": "12",
      "kept.n": "5",
      counts: "std::vector<int>{2, 20}",
      word: 'std::string("a\\042")',
    },
  ],
  ["go", GO, { counts: "[]int{4, 5}", "n-1": "1", "small+1": "uint8(201)", "words[1]": '"\\u00e9"' }],
  ["rust", RUST, { counts: "vec![4, 5]", "pair.n": "3", "shown(1)": '"17  1".to_string()', "pair.spend()": "1" }],
  ["java", JAVA, { counts: "new int[]{4, 6}", "names.get(0)": '"a\\012"', "text.read()": "120" }],
] as const;

for (const [language, program, values] of PROGRAMS) {
  test.skipIf(!has(TOOL_OF[language]))(`${language} prints the same with probes, which report its values`, async () => {
    const draft = await draftOf(language, program);
    const probed = instrumented(draft, GRAMMARS);
    const [plain, traced] = [execute(draft.sources), execute(probed?.sources ?? [])];
    expect(plain.status, plain.stderr).toBe(0);
    expect([traced.stderr, traced.stdout]).toEqual([plain.stderr, plain.stdout]);
    const trace = probed?.read(traced.events);
    const seen = Object.keys(values).map((part) => {
      const start = draft.text.lastIndexOf(part);
      return [part, trace?.ofExpression({ start, end: start + part.length })?.samples.at(-1)?.literal];
    });
    expect(Object.fromEntries(seen)).toEqual(values);
  });
}
