// Preloaded into a compiler, this makes its standard error line-buffered. LLVM prints IR there a token at a time.
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Thread_local char line[4096];
static _Thread_local size_t held;

// Gives false if the reader has gone.
static int flush(void) {
  for (size_t done = 0; done < held;) {
    long written = syscall(SYS_write, STDERR_FILENO, line + done, held - done);
    if (written >= 0)
      done += (size_t)written;
    else if (errno != EINTR)
      return held = 0;
  }
  held = 0;
  return 1;
}

ssize_t write(int file, const void *bytes, size_t count) {
  if (file != STDERR_FILENO)
    return syscall(SYS_write, file, bytes, count);
  if (held + count > sizeof line && !flush())
    return -1;
  if (count > sizeof line)
    return syscall(SYS_write, file, bytes, count);
  memcpy(line + held, bytes, count);
  held += count;
  return !memchr(bytes, '\n', count) || flush() ? (ssize_t)count : -1;
}
