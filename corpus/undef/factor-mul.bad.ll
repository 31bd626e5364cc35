; expect: incorrect
; Wrong: distributing duplicates a: for a=undef, b=1, c=-1 src returns 0 and tgt can return any value.
define i64 @tgt(i64 %a, i64 %b, i64 %c) {
  %ab = mul i64 %a, %b
  %ac = mul i64 %a, %c
  %r = add i64 %ab, %ac
  ret i64 %r
}

define i64 @src(i64 %a, i64 %b, i64 %c) {
  %s = add i64 %b, %c
  %r = mul i64 %a, %s
  ret i64 %r
}
