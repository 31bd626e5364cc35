; expect: correct
; Right: a plain store to another global may sink past a volatile load; the volatile accesses keep their order.
@cmd = global i32 0, align 4
@status = global i32 0, align 4
@last = global i32 0, align 4

define i32 @src(i32 noundef %x) {
  store volatile i32 %x, ptr @cmd, align 4
  store i32 %x, ptr @last, align 4
  %s = load volatile i32, ptr @status, align 4
  ret i32 %s
}

define i32 @tgt(i32 noundef %x) {
  store volatile i32 %x, ptr @cmd, align 4
  %s = load volatile i32, ptr @status, align 4
  store i32 %x, ptr @last, align 4
  ret i32 %s
}
