; expect: incorrect unknown bounded
; args: --timeout 2s
; The source ignores the lowest bit of its bound, so that bit may be undef.
define void @src(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  store i8 %i, ptr @latest
  %even = and i8 %n, -2
  %again = icmp ne i8 %next, %even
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
  %even = and i8 %n, -2
  %again = icmp ne i8 %next, %even
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

@latest = global i8 0
