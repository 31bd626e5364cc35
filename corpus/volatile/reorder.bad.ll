; expect: incorrect
; Wrong: for x=1 src writes @cmd and then reads @status; tgt reads @status before it writes @cmd.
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
  %s = load volatile i32, ptr @status, align 4
  store volatile i32 %x, ptr @cmd, align 4
  store i32 %x, ptr @last, align 4
  ret i32 %s
}
