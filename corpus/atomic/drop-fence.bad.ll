; expect: incorrect
; Wrong: for x=5, a thread that acquire-loads @ready=1 and then reads @data always gets 5 with src; without the fence the read races.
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
  store atomic i32 1, ptr @ready monotonic, align 4
  ret void
}
