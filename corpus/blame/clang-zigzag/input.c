#include <stdio.h>

int levels[] = {5, 1, 0, 7, 3, 4, 4, 2, 6}, count = 9;

/* The most steps in a row that go up and down by turns. */
__attribute__((noinline)) int zigzag(const int *level, int count) {
  int last = 0, run = 0, best = 0;
  for (int at = 1; at < count; at++) {
    int step = level[at] - level[at - 1];
    if (step == 0) run = 0;
    else if (step > 0) run = last < 0 ? run + 1 : 1;
    else run = last > 0 ? run + 1 : 1;
    if (run > best) best = run;
    last = step;
  }
  return best;
}

int main(void) { printf("%d\n", zigzag(levels, count)); }
