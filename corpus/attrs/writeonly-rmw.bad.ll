; expect: incorrect
; atomicrmw reads the old value and returns it, which writeonly makes poison.
define i32 @src(ptr %p) {
  %v = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %v
}

define i32 @tgt(ptr writeonly %p) {
  %v = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %v
}
