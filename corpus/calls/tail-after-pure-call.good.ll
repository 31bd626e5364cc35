; expect: correct unknown
; @first writes nothing and its result is not passed on, so @second cannot find the local.
declare i32 @first(ptr) nounwind willreturn memory(argmem: read)
declare i32 @second() nounwind willreturn memory(read)

define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  %v = call i32 @first(ptr %a)
  %w = call i32 @second()
  %r = add i32 %v, %w
  ret i32 %r
}

define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  %v = call i32 @first(ptr %a)
  %w = tail call i32 @second()
  %r = add i32 %v, %w
  ret i32 %r
}
