; expect: incorrect
; @g may read the alloca of its caller, which a tail call must not.
declare i32 @g(ptr) speculatable memory(argmem: read) nounwind willreturn

define i32 @src(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @g(ptr %a)
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = tail call i32 @g(ptr %a)
  ret i32 %r
}
