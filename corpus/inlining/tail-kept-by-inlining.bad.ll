; expect: incorrect unknown bounded
; The `tail` in @f speaks only of the allocas of @f, so inlining must drop it.
declare void @g(ptr)

define void @f(ptr %p) {
  tail call void @g(ptr %p)
  ret void
}

define void @src() {
  %a = alloca i8
  call void @f(ptr %a)
  ret void
}

define void @tgt() {
  %a = alloca i8
  tail call void @g(ptr %a)
  ret void
}
