; expect: incorrect
; Wrong: @note also clears @cfg on one path: for x=4096 src returns 0 and tgt returns 4096.
@cfg = global i32 0, align 4
@hits = global i32 0, align 4

define internal void @note(i32 %v) noinline {
entry:
  %rare = icmp eq i32 %v, 4096
  br i1 %rare, label %reset, label %out
reset:
  store i32 0, ptr @cfg, align 4
  br label %out
out:
  ret void
}

define i32 @src(i32 noundef %x) {
  store i32 %x, ptr @cfg, align 4
  call void @note(i32 %x)
  %r = load i32, ptr @cfg, align 4
  ret i32 %r
}

define i32 @tgt(i32 noundef %x) {
  store i32 %x, ptr @cfg, align 4
  call void @note(i32 %x)
  ret i32 %x
}
