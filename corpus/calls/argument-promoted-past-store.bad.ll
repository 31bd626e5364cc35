; expect: incorrect
; The callee writes the variable before it reads its argument, which points to that variable, so the load cannot move to
; the caller.
@limit = global i32 0
@other = global i32 0

define internal i32 @by_pointer(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr @limit
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  %v = load i32, ptr %p
  ret i32 %v
}

define internal i32 @by_value(i32 %v, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr @limit
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @src(i32 noundef %n) {
  %r = call i32 @by_pointer(ptr @limit, i32 %n)
  ret i32 %r
}

define i32 @tgt(i32 noundef %n) {
  %v = load i32, ptr @limit
  %r = call i32 @by_value(i32 %v, i32 %n)
  ret i32 %r
}
