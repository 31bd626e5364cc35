; expect: incorrect
; What the loop carries may be 765, and the truncation then loses a bit.
define void @src(ptr noalias %out, ptr noalias %in, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %last = phi i32 [ 0, %entry ], [ %scaled, %loop ]
  %from = getelementptr i8, ptr %in, i64 %i
  %byte = load i8, ptr %from, !noundef !{}
  %wide = zext i8 %byte to i32
  %scaled = mul i32 %wide, 3
  %sum = add i32 %last, 259
  %quarter = lshr i32 %sum, 2
  %narrow = trunc i32 %quarter to i8
  %to = getelementptr i8, ptr %out, i64 %i
  store i8 %narrow, ptr %to
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr noalias %out, ptr noalias %in, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %last = phi i32 [ 0, %entry ], [ %scaled, %loop ]
  %from = getelementptr i8, ptr %in, i64 %i
  %byte = load i8, ptr %from, !noundef !{}
  %wide = zext i8 %byte to i32
  %scaled = mul i32 %wide, 3
  %sum = add i32 %last, 259
  %quarter = lshr i32 %sum, 2
  %narrow = trunc nuw i32 %quarter to i8
  %to = getelementptr i8, ptr %out, i64 %i
  store i8 %narrow, ptr %to
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
