; expect: correct
; With no bytes to avoid, the span is the string.
@empty = constant [1 x i8] c"\00"
declare i64 @strlen(ptr)
declare i64 @strcspn(ptr, ptr)

define i64 @src(ptr %s) {
  %r = call i64 @strcspn(ptr %s, ptr @empty)
  ret i64 %r
}

define i64 @tgt(ptr %s) {
  %r = call i64 @strlen(ptr %s)
  ret i64 %r
}
