; expect: unknown
; No thread writes a constant, and two threads cannot tell whether an unused monotonic load was made.
@fixed = constant i32 1
define void @src_constant() {
  %v = load atomic i32, ptr @fixed acquire, align 4
  ret void
}

define void @tgt_constant() {
  ret void
}

define void @src_unused(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret void
}

define void @tgt_unused(ptr %p) {
  ret void
}

; A thread that acquires the new value cannot see the one before.
define void @src_overwritten(ptr %p) {
  store i32 1, ptr %p
  store atomic i32 2, ptr %p release, align 4
  ret void
}

define void @tgt_overwritten(ptr %p) {
  store atomic i32 2, ptr %p release, align 4
  ret void
}
