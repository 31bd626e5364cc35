; expect: incorrect unknown
; @run may write through the copy of %p, and only the target turns that into poison.
@slot = global ptr null, align 8
declare void @run()
define void @back() {
  ret void
}
define void @src(ptr %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  store ptr %p, ptr @slot, align 8
  %f.3 = select i1 %c, ptr @run, ptr @back
  call void %f.3()
  ret void
}
define void @tgt(ptr dead_on_return %p, i32 %x, i1 noundef %c, ptr %q) {
entry:
  store ptr %p, ptr @slot, align 8
  %f.3 = select i1 %c, ptr @run, ptr @back
  call void %f.3()
  ret void
}
