; expect: correct
; The source's last iteration would branch on a bound with several values, so the target may branch on it at once.
define void @src(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  store i8 %i, ptr @latest
  %again = icmp ne i8 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i8 %n) {
entry:
  %odd = trunc i8 %n to i1
  br i1 %odd, label %before, label %loop
before:
  br label %loop
loop:
  %count = phi i8 [ 0, %entry ], [ 0, %before ], [ %next, %loop ]
  %next = add i8 %count, 1
  store i8 %count, ptr @latest
  %again = icmp ne i8 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

@latest = global i8 0
