; expect: incorrect unknown bounded
; args: --timeout 2s
; The count of bytes wraps at 2^30 elements, or the stride is wrong.
define i32 @src_wraps(ptr noundef %a, i32 noundef %n) {
entry:
  %some = icmp sgt i32 %n, 0
  br i1 %some, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %index = zext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %a, i64 %index
  %value = load i32, ptr %at
  %more = add i32 %sum, %value
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %more, %loop ]
  ret i32 %result
}

define i32 @tgt_wraps(ptr noundef %a, i32 noundef %n) {
entry:
  %some = icmp sgt i32 %n, 0
  %narrow = shl i32 %n, 2
  %bytes = zext i32 %narrow to i64
  br i1 %some, label %loop, label %exit
loop:
  %offset = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i8, ptr %a, i64 %offset
  %value = load i32, ptr %at
  %more = add i32 %sum, %value
  %next = add nuw i64 %offset, 4
  %again = icmp ne i64 %next, %bytes
  br i1 %again, label %loop, label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %more, %loop ]
  ret i32 %result
}

define i32 @src_stride(ptr noundef %a, i32 noundef %n) {
entry:
  %some = icmp sgt i32 %n, 0
  br i1 %some, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %index = zext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %a, i64 %index
  %value = load i32, ptr %at
  %more = add i32 %sum, %value
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %more, %loop ]
  ret i32 %result
}

define i32 @tgt_stride(ptr noundef %a, i32 noundef %n) {
entry:
  %some = icmp sgt i32 %n, 0
  %count = zext i32 %n to i64
  %bytes = shl i64 %count, 3
  br i1 %some, label %loop, label %exit
loop:
  %offset = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i8, ptr %a, i64 %offset
  %value = load i32, ptr %at
  %more = add i32 %sum, %value
  %next = add nuw i64 %offset, 8
  %again = icmp ne i64 %next, %bytes
  br i1 %again, label %loop, label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %more, %loop ]
  ret i32 %result
}
