// The code that a traced C file starts with. It includes no header, and reaches the C library under names of its own,
// so it clashes with nothing that the file declares.
import { type Allowance, MARK, TRACE_VARIABLE } from "../../src/passes/probes.js";

/** `HIT(id)` reports that a place is reached. */
export const HIT = "coppice_hit";

/** For each sort of value, the function `(id, value)` that reports it and returns it. */
export const GIVE = { integer: "coppice_integer", real: "coppice_real", string: "coppice_string" } as const;

/** A longer string would hardly make a file smaller, and may be a buffer with no end. */
const LONGEST_STRING = 200;

const LIBRARY = `
#ifdef __APPLE__
#define COPPICE_LIBC(name) __asm__("_" name)
#else
#define COPPICE_LIBC(name) __asm__(name)
#endif
extern char *coppice_getenv(const char *) COPPICE_LIBC("getenv");
extern void *coppice_fopen(const char *, const char *) COPPICE_LIBC("fopen");
extern void *coppice_fdopen(int, const char *) COPPICE_LIBC("fdopen");
extern int coppice_fprintf(void *, const char *, ...) COPPICE_LIBC("fprintf");
extern int coppice_fflush(void *) COPPICE_LIBC("fflush");
extern int coppice_getpid(void) COPPICE_LIBC("getpid");
#define COPPICE_OWN static __attribute__((unused))`;

/** Each event is flushed, so that a crash loses none. Without the trace's file they go to standard error. */
const writer = ({ probes, samples, bytes }: Allowance): string => String.raw`
static void *coppice_file;
static long coppice_room = ${bytes};
static struct { unsigned long hits; int samples; long long last; } coppice_probes[${probes}];
COPPICE_OWN void coppice_begin(int id) {
  if (!coppice_file) {
    char *path = coppice_getenv("${TRACE_VARIABLE}");
    if (path) coppice_file = coppice_fopen(path, "a");
    if (!coppice_file) coppice_file = coppice_fdopen(2, "w");
    coppice_fprintf(coppice_file, "${MARK}:%d\n", coppice_getpid());
  }
  coppice_room -= coppice_fprintf(coppice_file, "${MARK}%d", id);
}
COPPICE_OWN void coppice_end(int written) {
  coppice_room -= written + coppice_fprintf(coppice_file, "\n");
  coppice_fflush(coppice_file);
}
COPPICE_OWN int coppice_begins_value(int id, long long key) {
  int count = coppice_probes[id].samples;
  if (coppice_room < 0 || count >= ${samples} || (count && coppice_probes[id].last == key)) return 0;
  coppice_probes[id].samples++;
  coppice_probes[id].last = key;
  coppice_begin(id);
  return 1;
}`;

const REPORTERS = String.raw`
COPPICE_OWN void ${HIT}(int id) {
  unsigned long count = ++coppice_probes[id].hits;
  if (count > 1 && (coppice_room < 0 || (count & (count - 1)))) return;
  coppice_begin(id);
  coppice_end(0);
}
COPPICE_OWN long long ${GIVE.integer}(int id, long long value) {
  if (coppice_begins_value(id, value))
    coppice_end(coppice_fprintf(coppice_file, value >> 31 == 1 ? " %lldu" : " %lld", value));
  return value;
}
COPPICE_OWN double ${GIVE.real}(int id, double value) {
  union { double real; long long bits; } key;
  key.real = value;
  if (!coppice_begins_value(id, key.bits)) return value;
  if (value - value != 0) coppice_end(coppice_fprintf(coppice_file, " ?"));
  else if (value < 1e15 && value > -1e15 && value == (double)(long long)value)
    coppice_end(coppice_fprintf(coppice_file, " %.0f.", value));
  else coppice_end(coppice_fprintf(coppice_file, " %.17g", value));
  return value;
}
COPPICE_OWN const char *${GIVE.string}(int id, const char *value) {
  unsigned long key = 0;
  int length = 0, at;
  while (value && length <= ${LONGEST_STRING} && value[length]) key = 31 * key + (unsigned char)value[length++];
  if (!coppice_begins_value(id, (long long)key)) return value;
  if (!value || length > ${LONGEST_STRING}) coppice_fprintf(coppice_file, " ?");
  else {
    coppice_fprintf(coppice_file, " \"");
    for (at = 0; at < length; at++) {
      int unit = (unsigned char)value[at];
      coppice_fprintf(coppice_file, unit < 32 || unit > 126 ? "\\%03o" : unit == 34 || unit == 92 ? "\\%c" : "%c", unit);
    }
    coppice_fprintf(coppice_file, "\"");
  }
  coppice_end(length);
  return value;
}`;

/** The guard is for a traced header that a traced file includes. */
export const recorderOf = (allowance: Allowance): string =>
  `#ifndef COPPICE_OWN${LIBRARY}${writer(allowance)}${REPORTERS}\n#endif\n`;
