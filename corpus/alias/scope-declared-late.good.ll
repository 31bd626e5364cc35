; expect: correct
; Both sides declare the scope at the same place in the loop.
define void @src(ptr noundef %p, ptr noundef %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr i8, ptr %p, i64 %i
  %from = getelementptr i8, ptr %q, i64 %i
  store i8 0, ptr %to, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 0, ptr %from, !noalias !2
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt(ptr noundef %p, ptr noundef %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr i8, ptr %p, i64 %i
  %from = getelementptr i8, ptr %q, i64 %i
  store i8 0, ptr %to, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 0, ptr %from, !noalias !2
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 3, %next
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
