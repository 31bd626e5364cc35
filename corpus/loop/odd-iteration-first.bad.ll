; expect: incorrect
; The odd iteration is counted, and not run.
define void @src(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @see(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i32 noundef %n) {
entry:
  %odd = trunc i32 %n to i1
  br i1 %odd, label %first, label %rest
first:
  br label %rest
rest:
  %start = phi i32 [ 0, %entry ], [ 1, %first ]
  %only = icmp eq i32 %n, 1
  br i1 %only, label %exit, label %loop
loop:
  %i = phi i32 [ %start, %rest ], [ %next, %loop ]
  call void @see(i32 %i)
  %second = add i32 %i, 1
  call void @see(i32 %second)
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

declare void @see(i32)
