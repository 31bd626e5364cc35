; expect: incorrect
; Wrong: in every execution src does a 4-byte volatile read of @reg and tgt a 1-byte one, although the results are equal.
target datalayout = "e"

@reg = external global i32, align 4

define i32 @src() {
  %v = load volatile i32, ptr @reg, align 4
  %t = trunc i32 %v to i8
  %r = zext i8 %t to i32
  ret i32 %r
}

define i32 @tgt() {
  %v = load volatile i8, ptr @reg, align 4
  %r = zext i8 %v to i32
  ret i32 %r
}
