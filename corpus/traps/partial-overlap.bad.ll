; expect: incorrect
; Wrong: the first store covers bytes 5..8 and only 5..7 are overwritten: with p[8]=0, src leaves p[8]=255 and tgt leaves 0.
define void @src(ptr noundef %p, i64 noundef %v) {
  %q = getelementptr inbounds i8, ptr %p, i64 5
  store i32 -1, ptr %q, align 1
  store i64 %v, ptr %p, align 1
  ret void
}

define void @tgt(ptr noundef %p, i64 noundef %v) {
  store i64 %v, ptr %p, align 1
  ret void
}
