; expect: incorrect
; Wrong: with %new = undef and %keep = 255, src returns 90 but the two reads of %new need not cancel in tgt.
define i8 @src(i8 %new, i8 noundef %keep) {
  %take = xor i8 %keep, -1
  %diff = xor i8 %new, 90
  %part = and i8 %diff, %take
  %r = xor i8 %part, 90
  ret i8 %r
}

define i8 @tgt(i8 %new, i8 noundef %keep) {
  %diff = xor i8 %new, 90
  %part = and i8 %diff, %keep
  %r = xor i8 %part, %new
  ret i8 %r
}
