// A reader of "key=value" lines with five planted bugs, to try `coppice triage` on.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int *table;

static int lookup(const char *value) { return table[atoi(value) & 3]; } // No "t=" line came first.

static int share(const char *value) { return 1000 / atoi(value); } // The value is 0.

static int nest(const char *value) { return *value == '(' ? 1 + nest(value + (value[1] != '!')) : 0; } // "(!" never ends.

static int width(const char *value) {
  assert(strlen(value) < 12);
  return 1;
}

static int quoted(const char *value) { return *value == '"' ? strchr(value + 1, '"')[1] : 0; } // No closing quote.

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  static int cells[4];
  static volatile int sum;
  char text[4096] = {0};
  memcpy(text, data, size < sizeof text ? size : sizeof text - 1);
  table = NULL;
  for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
    if (line[1] != '=') continue;
    if (*line == 't') table = cells;
    if (*line == 'l') sum ^= lookup(line + 2);
    if (*line == 's') sum ^= share(line + 2);
    if (*line == 'n') sum ^= nest(line + 2);
    if (*line == 'w') sum ^= width(line + 2);
    if (*line == 'q') sum ^= quoted(line + 2);
  }
  return 0;
}

#ifndef LIBFUZZER
int main(int count, char **words) {
  char data[4096];
  return LLVMFuzzerTestOneInput(data, fread(data, 1, sizeof data, count > 1 ? fopen(words[1], "r") : stdin));
}
#endif
