; expect: incorrect unknown
; The second half of the i128 is the address of %x, so the callee may write to it.
@g = global i128 0
declare void @f()

define i8 @src() {
  %x = alloca i8
  %s = alloca { i64, ptr }
  store i8 1, ptr %x
  store i64 0, ptr %s
  %t = getelementptr i8, ptr %s, i64 8
  store ptr %x, ptr %t
  %v = load i128, ptr %s, align 8
  store i128 %v, ptr @g
  call void @f()
  %r = load i8, ptr %x
  ret i8 %r
}

define i8 @tgt() {
  %x = alloca i8
  %s = alloca { i64, ptr }
  store i8 1, ptr %x
  store i64 0, ptr %s
  %t = getelementptr i8, ptr %s, i64 8
  store ptr %x, ptr %t
  %v = load i128, ptr %s, align 8
  store i128 %v, ptr @g
  call void @f()
  ret i8 1
}
