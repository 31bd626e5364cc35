; expect: incorrect unknown bounded
; A pointer at address 0 can be moved back into its block, so a loop must not carry the target's null for it.
define i8 @src(ptr noundef %p) {
entry:
  %c = icmp eq ptr %p, null
  br i1 %c, label %loop, label %else
loop:
  %q = phi ptr [ %p, %entry ], [ %q1, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %q1 = getelementptr i8, ptr %q, i64 4096
  %i1 = add i32 %i, 1
  %d = icmp eq i32 %i1, 100000
  br i1 %d, label %exit, label %loop
exit:
  %v = load i8, ptr %q1
  ret i8 %v
else:
  ret i8 0
}

define i8 @tgt(ptr noundef %p) {
entry:
  %c = icmp eq ptr %p, null
  br i1 %c, label %loop, label %else
loop:
  %q = phi ptr [ null, %entry ], [ %q1, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %q1 = getelementptr i8, ptr %q, i64 4096
  %i1 = add i32 %i, 1
  %d = icmp eq i32 %i1, 100000
  br i1 %d, label %exit, label %loop
exit:
  ret i8 42
else:
  ret i8 0
}
