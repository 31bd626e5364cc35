; expect: incorrect
; Wrong: with *p=1 src leaves *p=1 (the callee changes a copy); tgt inlined without the copy and leaves *p=2.
; row: attribute byval
define internal i32 @bump(ptr byval(i32) align 4 %c) {
  %v = load i32, ptr %c, align 4
  %n = add i32 %v, 1
  store i32 %n, ptr %c, align 4
  ret i32 %n
}

define i32 @src(ptr noundef align 4 %p) {
  %r = call i32 @bump(ptr byval(i32) align 4 %p)
  ret i32 %r
}

define i32 @tgt(ptr noundef align 4 %p) {
  %v = load i32, ptr %p, align 4
  %n = add i32 %v, 1
  store i32 %n, ptr %p, align 4
  ret i32 %n
}
