; expect: incorrect
; The 128-bit trip count is lowered by adding 2^64-1 and not -1, so the remainder modulo 3 is off by one and the loop
; makes extra calls.
declare void @tick()

define void @src(i128 noundef %n) {
entry:
  %zero = icmp eq i128 %n, 0
  br i1 %zero, label %exit, label %loop
loop:
  %left = phi i128 [ %n, %entry ], [ %dec, %loop ]
  call void @tick()
  %dec = add i128 %left, -1
  %end = icmp eq i128 %dec, 0
  br i1 %end, label %exit, label %loop
exit:
  ret void
}

define void @tgt(i128 noundef %n) {
entry:
  %zero = icmp eq i128 %n, 0
  br i1 %zero, label %exit, label %split
split:
  %back = add i128 %n, 18446744073709551615
  %m = urem i128 %back, 3
  %m1 = add i128 %m, 1
  %extra = urem i128 %m1, 3
  %some = icmp ne i128 %extra, 0
  br i1 %some, label %pre, label %mid
pre:
  %pleft = phi i128 [ %n, %split ], [ %pdec, %pre ]
  %k = phi i128 [ 0, %split ], [ %k1, %pre ]
  call void @tick()
  %pdec = add i128 %pleft, -1
  %k1 = add i128 %k, 1
  %more = icmp ne i128 %k1, %extra
  br i1 %more, label %pre, label %mid
mid:
  %rest = phi i128 [ %n, %split ], [ %pdec, %pre ]
  %short = icmp ult i128 %back, 2
  br i1 %short, label %exit, label %loop
loop:
  %left = phi i128 [ %rest, %mid ], [ %dec, %loop ]
  call void @tick()
  call void @tick()
  call void @tick()
  %dec = add i128 %left, -3
  %end = icmp eq i128 %dec, 0
  br i1 %end, label %exit, label %loop
exit:
  ret void
}
