; expect: incorrect unknown bounded
; The source loads through the stored integer, and must not go on from the target's pointer into no block.
define i8 @src(i64 noundef %x) {
entry:
  %slot = alloca ptr
  store i64 %x, ptr %slot
  br label %next
next:
  %p = load ptr, ptr %slot
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(i64 noundef %x) {
entry:
  %slot = alloca ptr
  %q = getelementptr i8, ptr null, i64 %x
  store ptr %q, ptr %slot
  br label %next
next:
  ret i8 42
}
