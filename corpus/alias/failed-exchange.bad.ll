; expect: incorrect unknown bounded
; A `cmpxchg` that fails modifies nothing, so `noalias` is kept.
define void @f(ptr noalias %p, ptr %q) {
  %v = load i8, ptr %q
  %w = add i8 %v, 1
  %x = cmpxchg ptr %p, i8 %w, i8 0 monotonic monotonic
  ret void
}

define void @src(ptr %a) {
  call void @f(ptr %a, ptr %a)
  ret void
}

define void @tgt(ptr %a) {
  unreachable
}
