; expect: incorrect
; @g may read through the copy of %p in @G, which readnone makes undefined.
@G = global ptr null
declare i32 @g() speculatable memory(read) nounwind willreturn

define i32 @src(ptr %p) {
  store ptr %p, ptr @G
  %r = call i32 @g()
  ret i32 %r
}

define i32 @tgt(ptr readnone %p) {
  store ptr %p, ptr @G
  %r = call i32 @g()
  ret i32 %r
}
