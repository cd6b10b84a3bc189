# Steps for the test of a compiler's crash, written in sh.
ulimit -c 0
exec 2>/dev/null
export LC_ALL=C LLVM_DISABLE_SYMBOLIZATION=1

# clang_crashes PATTERN COMMAND...: whether clang crashes with no error before it, and its report, joined into one line,
# matches the shell pattern.
clang_crashes() {
  pattern=$1
  shift
  # The first line is an error or the start of the report. After an error clang parses on, so it is stopped.
  timeout 60 sh -c 'echo $$; exec "$@" >/dev/null' sh "$@" 2>&1 | {
    read -r pid
    read -r first || exit 1
    case $first in 'PLEASE submit a bug report'*) ;; *) kill "$pid"; exit 1 ;; esac
    case $(tr '\n' ' ') in $pattern) ;; *) exit 1 ;; esac
  }
}

# gcc_crashes MESSAGE COMMAND...: whether gcc has the internal compiler error of this message.
gcc_crashes() {
  message=$1
  shift
  # After the message gcc can spend long on a backtrace, so it is stopped once the message is read.
  timeout 60 sh -c 'echo $$; exec "$@" >/dev/null' sh "$@" 2>&1 | {
    read -r pid
    grep -q "^[^ ]* internal compiler error: $message\$" || exit 1
    kill "$pid"
    exit 0
  }
}

# gcc_accepts FLAG...: whether g++ 12 accepts its standard input, which was preprocessed for clang. It is given the one
# builtin template that it lacks.
gcc_accepts() {
  {
    echo 'template <template <class T, T...> class S, class T, T N> using __make_integer_seq = S<T, __integer_pack(N)...>;'
    cat
  } | timeout 60 /usr/lib/gcc/x86_64-linux-gnu/12/cc1plus -quiet "$@" -fpreprocessed -fsyntax-only -Wfatal-errors - -o - >/dev/null
}
