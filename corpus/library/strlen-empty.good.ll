; expect: correct
; A string is empty when its first byte is zero.
declare i64 @strlen(ptr)

define i1 @src(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

define i1 @tgt(ptr %s) {
  %c = load i8, ptr %s
  %r = icmp eq i8 %c, 0
  ret i1 %r
}
