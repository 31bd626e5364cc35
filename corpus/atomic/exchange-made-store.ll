; expect: unknown
; An exchange continues a release sequence and a plain atomic store ends it, so a thread that acquires the new value no
; longer synchronises with the earlier releaser. So the pair is wrong, but it takes three threads to show it.
define void @src(ptr %flag) {
  %old = atomicrmw xchg ptr %flag, i16 0 monotonic, align 2
  ret void
}

define void @tgt(ptr %flag) {
  store atomic i16 0, ptr %flag monotonic, align 2
  ret void
}
