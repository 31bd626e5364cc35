; expect: incorrect
; Bytes are compared as unsigned.
@empty = constant [1 x i8] c"\00"
declare i32 @strcmp(ptr, ptr)

define i32 @src(ptr %s) {
  %r = call i32 @strcmp(ptr %s, ptr @empty)
  ret i32 %r
}

define i32 @tgt(ptr %s) {
  %c = load i8, ptr %s
  %r = sext i8 %c to i32
  ret i32 %r
}
