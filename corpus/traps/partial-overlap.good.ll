; expect: correct
; Right: bytes 4..7 are fully overwritten by the later 8-byte store, so the first store is dead.
define void @src(ptr noundef %p, i64 noundef %v) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  store i32 -1, ptr %q, align 1
  store i64 %v, ptr %p, align 1
  ret void
}

define void @tgt(ptr noundef %p, i64 noundef %v) {
  store i64 %v, ptr %p, align 1
  ret void
}
