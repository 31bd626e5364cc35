; expect: correct
; Right: the compare is frozen before it becomes a branch condition.
define i16 @src(i1 %known, i16 %a, i16 %b) {
entry:
  br i1 %known, label %join, label %test
test:
  %less = icmp ult i16 %a, %b
  br label %join
join:
  %c = phi i1 [ true, %entry ], [ %less, %test ]
  %r = select i1 %c, i16 30, i16 40
  ret i16 %r
}

define i16 @tgt(i1 %known, i16 %a, i16 %b) {
entry:
  br i1 %known, label %yes, label %test
test:
  %less = icmp ult i16 %a, %b
  %fixed = freeze i1 %less
  br i1 %fixed, label %yes, label %no
yes:
  ret i16 30
no:
  ret i16 40
}
