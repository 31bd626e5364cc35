; expect: correct
; A fence right after an identical one orders nothing more, so it may go.
define i32 @src(ptr noundef %flag, ptr noundef %data) {
  %f = load atomic i8, ptr %flag monotonic, align 1
  fence acquire
  fence acquire
  %v = load i32, ptr %data
  ret i32 %v
}

define i32 @tgt(ptr noundef %flag, ptr noundef %data) {
  %f = load atomic i8, ptr %flag monotonic, align 1
  fence acquire
  %v = load i32, ptr %data
  ret i32 %v
}
