; expect: correct
; The unused argument may point to the variable, but nothing is read through it.
@total = external global i64

define i64 @src(ptr %unused, i64 %add) {
  %v = load i64, ptr @total, align 8
  %r = add i64 %v, %add
  ret i64 %r
}

define i64 @tgt(ptr readnone captures(none) %unused, i64 %add) memory(read, argmem: none, inaccessiblemem: none) {
  %v = load i64, ptr @total, align 8
  %r = add i64 %v, %add
  ret i64 %r
}
