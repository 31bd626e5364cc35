; expect: incorrect
; The same, with another step.
declare void @use(i32)

define void @src(i1 %c, i32 %n) {
entry:
  br i1 %c, label %a, label %b
a:
  %i = phi i32 [ 0, %entry ], [ %k, %b ]
  call void @use(i32 %i)
  br label %b
b:
  %j = phi i32 [ 5, %entry ], [ %i, %a ]
  %k = mul i32 %j, 2
  %more = icmp ult i32 %k, %n
  br i1 %more, label %a, label %exit
exit:
  ret void
}

define void @tgt(i1 %c, i32 %n) {
entry:
  br i1 %c, label %a, label %b
a:
  %i = phi i32 [ 0, %entry ], [ %k, %b ]
  call void @use(i32 %i)
  br label %b
b:
  %j = phi i32 [ 5, %entry ], [ %i, %a ]
  %k = shl i32 %j, 2
  %more = icmp ult i32 %k, %n
  br i1 %more, label %a, label %exit
exit:
  ret void
}
