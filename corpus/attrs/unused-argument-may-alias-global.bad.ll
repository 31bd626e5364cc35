; expect: incorrect
; The function reads the variable by name, which memory(argmem: read) forbids.
@total = external global i64

define i64 @src(ptr %unused, i64 %add) {
  %v = load i64, ptr @total, align 8
  %r = add i64 %v, %add
  ret i64 %r
}

define i64 @tgt(ptr readnone captures(none) %unused, i64 %add) memory(argmem: read) {
  %v = load i64, ptr @total, align 8
  %r = add i64 %v, %add
  ret i64 %r
}
