; expect: correct
; A named variable is no constant, and a write is undefined wherever it goes.
@g = global i8 0
define i8 @src_variable() memory(none) {
  %v = load i8, ptr @g
  ret i8 %v
}

define i8 @tgt_variable() memory(none) {
  %v = load i8, ptr @g
  unreachable
}

define void @src_write(ptr %p) memory(none) {
  store i8 0, ptr %p
  ret void
}

define void @tgt_write(ptr %p) memory(none) {
  store i8 0, ptr %p
  unreachable
}
