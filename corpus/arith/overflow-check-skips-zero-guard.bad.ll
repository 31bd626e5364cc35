; expect: incorrect
; Wrong: with %size = 0 and %count = poison, src returns false but tgt returns poison.
declare { i8, i1 } @llvm.umul.with.overflow.i8(i8, i8)

define i1 @src(i8 noundef %size, i8 %count) {
entry:
  %some = icmp ne i8 %size, 0
  br i1 %some, label %check, label %out
check:
  %most = udiv i8 255, %size
  %big = icmp ugt i8 %count, %most
  br label %out
out:
  %r = phi i1 [ %big, %check ], [ false, %entry ]
  ret i1 %r
}

define i1 @tgt(i8 noundef %size, i8 %count) {
  %pair = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %size, i8 %count)
  %r = extractvalue { i8, i1 } %pair, 1
  ret i1 %r
}
