; expect: correct
; The widened counter is cut back to 32 bits before the remainder is taken.
declare void @step(i32)

define i32 @src(i8 noundef %start) {
entry:
  %s = zext i8 %start to i32
  br label %loop
loop:
  %i = phi i32 [ %s, %entry ], [ %dec, %loop ]
  call void @step(i32 %i)
  %dec = add nsw i32 %i, -1
  %go = icmp sgt i32 %i, 0
  br i1 %go, label %loop, label %exit
exit:
  %r = urem i32 %dec, 29
  ret i32 %r
}

define i32 @tgt(i8 noundef %start) {
entry:
  %s = zext i8 %start to i64
  br label %loop
loop:
  %i = phi i64 [ %s, %entry ], [ %dec, %loop ]
  %t = trunc i64 %i to i32
  call void @step(i32 %t)
  %dec = add nsw i64 %i, -1
  %go = icmp sgt i32 %t, 0
  br i1 %go, label %loop, label %exit
exit:
  %low = and i64 %dec, 4294967295
  %w = urem i64 %low, 29
  %r = trunc i64 %w to i32
  ret i32 %r
}
