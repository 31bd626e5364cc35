; expect: correct
; Equal bytes are equal words.
declare i32 @memcmp(ptr, ptr, i64)

define i1 @src(ptr %a, ptr %b) {
  %c = call i32 @memcmp(ptr %a, ptr %b, i64 2)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}

define i1 @tgt(ptr %a, ptr %b) {
  %x = load i16, ptr %a, align 1
  %y = load i16, ptr %b, align 1
  %r = icmp eq i16 %x, %y
  ret i1 %r
}
