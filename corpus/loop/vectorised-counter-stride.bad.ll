; expect: incorrect
; From the second iteration on, one lane runs ahead.
define void @src(i32 noundef %last, ptr noundef %a) mustprogress {
entry:
  %wide = zext i32 %last to i64
  %n = add nuw nsw i64 %wide, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %x = trunc i64 %i to i32
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %to, align 4
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt(i32 noundef %last, ptr noundef %a) mustprogress {
entry:
  %wide = zext i32 %last to i64
  %n = add nuw nsw i64 %wide, 1
  %short = icmp ult i64 %n, 4
  br i1 %short, label %scalar, label %before
before:
  %odd = urem i64 %n, 4
  %n.vec = sub i64 %n, %odd
  br label %vector
vector:
  %index = phi i64 [ 0, %before ], [ %index.next, %vector ]
  %counts = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %before ], [ %counts.next, %vector ]
  %v.to = getelementptr inbounds i32, ptr %a, i64 %index
  store <4 x i32> %counts, ptr %v.to, align 4
  %counts.next = add <4 x i32> %counts, <i32 4, i32 4, i32 8, i32 4>
  %index.next = add nuw i64 %index, 4
  %ends = icmp eq i64 %index.next, %n.vec
  br i1 %ends, label %middle, label %vector
middle:
  %all = icmp eq i64 %n, %n.vec
  br i1 %all, label %exit, label %scalar
scalar:
  %resume = phi i64 [ %n.vec, %middle ], [ 0, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %resume, %scalar ], [ %i.next, %loop ]
  %x = trunc i64 %i to i32
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %to, align 4
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
