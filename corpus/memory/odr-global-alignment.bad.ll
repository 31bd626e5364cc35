; expect: incorrect unknown
; The definition that is linked in may be another module's, which need not be aligned to 16.
@g = linkonce_odr global [32 x i8] zeroinitializer

define i8 @src() {
  %v = load i8, ptr @g, align 1
  ret i8 %v
}

define i8 @tgt() {
  %v = load i8, ptr @g, align 16
  ret i8 %v
}
