// Watches which programs a command starts, through any script or build tool.
import { resolve } from "node:path";
import { sideFile } from "../../../executors/process/launch.js";
import type { Program } from "../../../executors/process/test-spec.js";
import type { Run } from "../../../failures/run.js";

/** The start of one program. The paths are absolute. */
export interface Start {
  readonly folder: string;
  readonly executable: string;
  /** The file on its standard input, if that is a file. */
  readonly stdin: string | undefined;
  readonly argv: readonly string[];
}

const [SOURCE, LOG] = ["starts.c", "starts"];
const [FIELD, RECORD] = ["\x1f", "\x1e"];

/**
 * A library that every program loads, and that notes the program's start. One that is static or 32-bit loads none, so
 * what starts it makes the note.
 */
const RECORDER = `
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
struct record { size_t size; char text[1 << 17]; };
static void add(struct record *record, const char *field) {
  size_t size = strlen(field);
  if (record->size + size + 1 > sizeof record->text) return;
  memcpy(record->text + record->size, field, size);
  record->size += size;
  record->text[record->size++] = 0x1f;
}
static void add_link(struct record *record, const char *link) {
  char path[4096];
  ssize_t size = readlink(link, path, sizeof path - 1);
  path[size < 0 ? 0 : size] = 0;
  add(record, path);
}
static void note(const char *executable, char *const *argv) {
  static struct record record;
  const char *log = getenv("COPPICE_STARTS");
  int file = log && argv ? open(log, O_WRONLY | O_APPEND) : -1;
  if (file < 0) return;
  record.size = 0;
  add_link(&record, "/proc/self/cwd");
  if (executable) add(&record, executable); else add_link(&record, "/proc/self/exe");
  add_link(&record, "/proc/self/fd/0");
  while (*argv) add(&record, *argv++);
  record.text[record.size - 1] = 0x1e;
  write(file, record.text, record.size);
  close(file);
}
#ifdef __GLIBC__
__attribute__((constructor)) static void started(int argc, char **argv) { note(0, argv); }
#endif
int execve(const char *path, char *const argv[], char *const env[]) {
  note(path, argv);
  return syscall(SYS_execve, path, argv, env);
}
`;

/** Without a compiler for the library, the program is not started at all. */
const UNDER_RECORDER = `
  "$1" -w -shared -fPIC -x c "$2" -o "$TMPDIR/starts.so" && shift 2 &&
  LD_PRELOAD="$TMPDIR/starts.so $LD_PRELOAD" ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0" exec "$@"`;

/** The same program, whose run `startsIn` can read. `compiler` is one for C. */
export const watched = (program: Program, compiler: string): Program => ({
  ...program,
  under: ["/bin/sh", "-c", UNDER_RECORDER, "sh", compiler, sideFile(SOURCE)],
  env: { ...program.env, COPPICE_STARTS: sideFile(LOG) },
  sideFiles: { [SOURCE]: RECORDER, [LOG]: "" },
});

export function startsIn({ sideFiles, root }: Run): Start[] {
  const log = sideFiles?.[LOG]?.toString() ?? "";
  return (root ? log.replaceAll(root, "") : log)
    .split(RECORD)
    .slice(0, -1)
    .map((record) => {
      const [folder = "/", executable = "", stdin = "", ...argv] = record.split(FIELD);
      const isFile = stdin.startsWith("/") && !stdin.startsWith("/dev/") && !stdin.endsWith("(deleted)");
      return { folder, executable: resolve(folder, executable), stdin: isFile ? stdin : undefined, argv };
    });
}
