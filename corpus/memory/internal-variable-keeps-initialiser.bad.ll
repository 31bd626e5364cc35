; expect: incorrect
; Another function stores 8 to the variable, so it need not hold its initialiser.
@mode = internal global i32 3

define void @reset() {
  store i32 8, ptr @mode
  ret void
}

define i32 @src(i32 %x) {
  %m = load i32, ptr @mode
  %r = mul i32 %x, %m
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}
