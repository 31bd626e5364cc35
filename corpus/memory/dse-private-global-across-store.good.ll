; expect: correct
; The variable is internal and its address is never taken, so the store through the argument cannot touch it and the two
; stores to it can be merged.
@state = internal global i32 0

define i32 @read_state() {
  %v = load i32, ptr @state
  ret i32 %v
}

define void @src(ptr %out) {
  store i32 0, ptr @state
  store i16 9, ptr %out
  store i8 6, ptr @state
  ret void
}

define void @tgt(ptr %out) {
  store i32 6, ptr @state
  store i16 9, ptr %out
  ret void
}
