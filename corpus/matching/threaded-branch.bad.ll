; expect: incorrect
; The target branches on %x where the source does not.

define i8 @src(i1 %a, i8 %x) {
entry:
  br i1 %a, label %test, label %join
test:
  %t = icmp eq i8 %x, 3
  br label %join
join:
  %c = phi i1 [ false, %entry ], [ %t, %test ]
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

define i8 @tgt(i1 %a, i8 %x) {
entry:
  %t = icmp ne i8 %x, 3
  br i1 %t, label %no, label %test
test:
  br i1 %a, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}
