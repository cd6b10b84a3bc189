#include <stdio.h>

volatile unsigned places = 12;

__attribute__((noinline)) unsigned char spin(unsigned char byte, unsigned by) {
  unsigned wide = byte;
  return (wide << by) | (wide >> (-by & 7));
}

int main(void) { printf("%d\n", spin(152, places)); }
