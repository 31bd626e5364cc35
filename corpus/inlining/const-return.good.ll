; expect: correct
; Right: both callees are internal, so @size(2) is known to be 4 << 2 = 16.
define internal i32 @unit() {
  ret i32 4
}

define internal i32 @size(i32 %order) {
  %u = call i32 @unit()
  %s = shl i32 %u, %order
  ret i32 %s
}

define i32 @src(i32 %x) {
  %s = call i32 @size(i32 2)
  %r = mul i32 %x, %s
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %s = call i32 @size(i32 2)
  %r = shl i32 %x, 4
  ret i32 %r
}
