; expect: incorrect
; The scope is declared anew on each iteration, so it does not hide that each pass reads what the last one wrote, and
; two lanes at once read a stale value.
define void @src(ptr noundef %p, i16 noundef %pairs) {
entry:
  %z = zext i16 %pairs to i64
  %z1 = add nuw nsw i64 %z, 1
  %n = shl nuw nsw i64 %z1, 1
  %q = getelementptr inbounds i32, ptr %p, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %from = getelementptr inbounds i32, ptr %p, i64 %i
  %to = getelementptr inbounds i32, ptr %q, i64 %i
  %v = load i32, ptr %from, align 4, !noalias !2
  %w = xor i32 %v, 85
  store i32 %w, ptr %to, align 4, !alias.scope !2
  %next = add nuw nsw i64 %i, 1
  %end = icmp eq i64 %next, %n
  br i1 %end, label %exit, label %loop
exit:
  ret void
}

define void @tgt(ptr noundef %p, i16 noundef %pairs) {
entry:
  %z = zext i16 %pairs to i64
  %z1 = add nuw nsw i64 %z, 1
  %n = shl nuw nsw i64 %z1, 1
  %q = getelementptr inbounds i32, ptr %p, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %p, i64 %i
  %to = getelementptr inbounds i32, ptr %q, i64 %i
  %v = load <2 x i32>, ptr %from, align 4
  %w = xor <2 x i32> %v, splat (i32 85)
  store <2 x i32> %w, ptr %to, align 4
  %next = add nuw nsw i64 %i, 2
  %end = icmp eq i64 %next, %n
  br i1 %end, label %exit, label %loop
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
