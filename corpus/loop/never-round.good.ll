; expect: correct
; A loop of the target that never goes round is straight code.

declare void @use(i32)

define void @src(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %odd = and i32 %n, 1
  %more = icmp ult i32 %next, %odd
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i32 noundef %n) {
entry:
  br label %loop
loop:
  call void @use(i32 0)
  br i1 false, label %loop, label %exit
exit:
  ret void
}
