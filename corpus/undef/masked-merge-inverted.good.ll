; expect: correct
; Right: %new is frozen before it gains a second use.
define i8 @src(i8 %new, i8 noundef %keep) {
  %take = xor i8 %keep, -1
  %diff = xor i8 %new, 90
  %part = and i8 %diff, %take
  %r = xor i8 %part, 90
  ret i8 %r
}

define i8 @tgt(i8 %new, i8 noundef %keep) {
  %once = freeze i8 %new
  %diff = xor i8 %once, 90
  %part = and i8 %diff, %keep
  %r = xor i8 %part, %once
  ret i8 %r
}
