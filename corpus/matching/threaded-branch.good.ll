; expect: correct
; The target branches on what the source does, under a narrower guard.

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
  br i1 %a, label %test, label %no
test:
  %t = icmp ne i8 %x, 3
  br i1 %t, label %no, label %yes
yes:
  ret i8 1
no:
  ret i8 0
}
