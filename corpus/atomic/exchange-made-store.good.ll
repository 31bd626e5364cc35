; expect: correct
; Clearing every bit and exchanging with zero are the same read-modify-write.
define void @src(ptr %flag) {
  %old = atomicrmw and ptr %flag, i16 0 monotonic, align 2
  ret void
}

define void @tgt(ptr %flag) {
  %old = atomicrmw xchg ptr %flag, i16 0 monotonic, align 2
  ret void
}
