; expect: unknown
; A load through a `noalias` argument is speculated, and its value is used only where the source loads too.
define i32 @src(ptr noalias dereferenceable(4) align 4 %p, ptr %q, i1 %c) {
entry:
  store i32 0, ptr %q
  br i1 %c, label %then, label %join

then:
  %v = load i32, ptr %p
  br label %join

join:
  %r = phi i32 [ %v, %then ], [ 0, %entry ]
  ret i32 %r
}

define i32 @tgt(ptr noalias dereferenceable(4) align 4 %p, ptr %q, i1 %c) {
  store i32 0, ptr %q
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
