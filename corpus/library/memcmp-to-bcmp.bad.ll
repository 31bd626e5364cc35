; expect: incorrect
; bcmp does not tell which is less.
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)

define i1 @src(ptr %a, ptr %b, i64 %n) {
  %c = call i32 @memcmp(ptr %a, ptr %b, i64 %n)
  %r = icmp slt i32 %c, 0
  ret i1 %r
}

define i1 @tgt(ptr %a, ptr %b, i64 %n) {
  %c = call i32 @bcmp(ptr %a, ptr %b, i64 %n)
  %r = icmp slt i32 %c, 0
  ret i1 %r
}
