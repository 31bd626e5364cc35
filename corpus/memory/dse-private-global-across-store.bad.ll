; expect: incorrect
; The narrow store is folded into the wide one with the wrong byte, so the variable ends up different.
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
  store i32 1536, ptr @state
  store i16 9, ptr %out
  ret void
}
