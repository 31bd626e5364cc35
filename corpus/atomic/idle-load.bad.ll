; expect: incorrect
; A caller that has seen the flag with a monotonic load counts on this one to acquire it.
define void @src(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret void
}

define void @tgt(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret void
}
