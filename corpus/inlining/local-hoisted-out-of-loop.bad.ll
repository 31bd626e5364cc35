; expect: incorrect
; The inlined local is cleared once before the loop and not on each call, so it carries its value from one pass to the
; next.
declare void @emit(i32)

define internal i32 @plus(i32 %v) {
  %acc = alloca i32
  store i32 0, ptr %acc
  %old = load i32, ptr %acc
  %new = add i32 %old, %v
  store i32 %new, ptr %acc
  %r = load i32, ptr %acc
  ret i32 %r
}

define void @src(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %r = call i32 @plus(i32 %i)
  call void @emit(i32 %r)
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i32 noundef %n) {
entry:
  %acc = alloca i32
  store i32 0, ptr %acc
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %old = load i32, ptr %acc
  %new = add i32 %old, %i
  store i32 %new, ptr %acc
  %r = load i32, ptr %acc
  call void @emit(i32 %r)
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
