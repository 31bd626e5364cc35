; expect: correct
; bcmp tells whether bytes differ.
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)

define i1 @src(ptr %a, ptr %b, i64 %n) {
  %c = call i32 @memcmp(ptr %a, ptr %b, i64 %n)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}

define i1 @tgt(ptr %a, ptr %b, i64 %n) {
  %c = call i32 @bcmp(ptr %a, ptr %b, i64 %n)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}
