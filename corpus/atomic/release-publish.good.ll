; expect: correct
; Right: the payload arithmetic is folded and the plain store still precedes the release store.
@data = global i32 0, align 4
@ready = global i32 0, align 4

define void @src(i32 noundef %x) {
  %a = add i32 %x, 1
  %v = add i32 %a, 2
  store i32 %v, ptr @data, align 4
  store atomic i32 1, ptr @ready release, align 4
  ret void
}

define void @tgt(i32 noundef %x) {
  %v = add i32 %x, 3
  store i32 %v, ptr @data, align 4
  store atomic i32 1, ptr @ready release, align 4
  ret void
}
