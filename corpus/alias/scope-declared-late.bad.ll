; expect: incorrect
; An access before the declaration in a loop is in the instance of the iteration before.
define void @src_whole_loop(ptr noundef %p, ptr noundef %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr i8, ptr %p, i64 %i
  %from = getelementptr i8, ptr %q, i64 %i
  store i8 0, ptr %to, !alias.scope !2
  store i8 0, ptr %from, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_whole_loop(ptr noundef %p, ptr noundef %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr i8, ptr %p, i64 %i
  %from = getelementptr i8, ptr %q, i64 %i
  store i8 0, ptr %to, !alias.scope !2
  store i8 0, ptr %from, !noalias !2
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_next_iteration(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr i8, ptr %p, i64 %i
  %from = getelementptr i8, ptr %q, i64 %i
  store i8 0, ptr %to
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 0, ptr %from
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_next_iteration(ptr noundef %p, ptr noundef %q) {
entry:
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

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
