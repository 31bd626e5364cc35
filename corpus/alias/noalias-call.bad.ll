; expect: incorrect
; Wrong: p is published in @slot, so @hook may store 9 through a pointer based on p: src returns 9 and tgt returns 1.
@slot = global ptr null, align 8

declare void @hook()

define i32 @src(ptr noalias noundef %p, ptr noundef %q) {
  store ptr %p, ptr @slot, align 8
  store i32 1, ptr %p, align 4
  call void @hook()
  %r = load i32, ptr %p, align 4
  ret i32 %r
}

define i32 @tgt(ptr noalias noundef %p, ptr noundef %q) {
  store ptr %p, ptr @slot, align 8
  store i32 1, ptr %p, align 4
  call void @hook()
  ret i32 1
}
