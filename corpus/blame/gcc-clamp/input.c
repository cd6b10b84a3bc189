#include <stdio.h>

int wanted = 80;

static int clamp(int value, int least, int most) {
  if (value < least) return least;
  if (value > most) return most;
  return value;
}

int main(void) {
  int margin = 1;
  printf("%d\n", clamp(wanted, 64, 64 - margin));
}
