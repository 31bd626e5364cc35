; expect: correct
; Right: the first plain store is overwritten before any synchronisation; the fence and the flag store stay.
@data = global i32 0, align 4
@ready = global i32 0, align 4

define void @src(i32 noundef %x) {
  store i32 0, ptr @data, align 4
  store i32 %x, ptr @data, align 4
  fence release
  store atomic i32 1, ptr @ready monotonic, align 4
  ret void
}

define void @tgt(i32 noundef %x) {
  store i32 %x, ptr @data, align 4
  fence release
  store atomic i32 1, ptr @ready monotonic, align 4
  ret void
}
