; expect: correct
; Right: trunc then zext becomes a mask, and the volatile load keeps its 32-bit width.
target datalayout = "e"

@reg = external global i32, align 4

define i32 @src() {
  %v = load volatile i32, ptr @reg, align 4
  %t = trunc i32 %v to i8
  %r = zext i8 %t to i32
  ret i32 %r
}

define i32 @tgt() {
  %v = load volatile i32, ptr @reg, align 4
  %r = and i32 %v, 255
  ret i32 %r
}
