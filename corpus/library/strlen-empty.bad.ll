; expect: incorrect
; The second byte of a string need not be there.
declare i64 @strlen(ptr)

define i1 @src(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

define i1 @tgt(ptr %s) {
  %c = load i16, ptr %s, align 1
  %r = icmp eq i16 %c, 0
  ret i1 %r
}
