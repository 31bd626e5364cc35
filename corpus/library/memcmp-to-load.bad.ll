; expect: incorrect
; Little-endian words are not ordered as their bytes are.
declare i32 @memcmp(ptr, ptr, i64)

define i1 @src(ptr %a, ptr %b) {
  %c = call i32 @memcmp(ptr %a, ptr %b, i64 2)
  %r = icmp slt i32 %c, 0
  ret i1 %r
}

define i1 @tgt(ptr %a, ptr %b) {
  %x = load i16, ptr %a, align 1
  %y = load i16, ptr %b, align 1
  %r = icmp ult i16 %x, %y
  ret i1 %r
}
