; expect: incorrect
; Only the first window is checked, so a load meets the store of another iteration.
define void @src(i32 noundef %last, ptr noundef %a, ptr noundef %b) mustprogress {
entry:
  %wide = zext i32 %last to i64
  %n = add nuw nsw i64 %wide, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %to, align 4
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt(i32 noundef %last, ptr noundef %a, ptr noundef %b) mustprogress {
entry:
  %wide = zext i32 %last to i64
  %n = add nuw nsw i64 %wide, 1
  %a.end = getelementptr i32, ptr %a, i64 4
  %b.end = getelementptr i32, ptr %b, i64 4
  %a.first = icmp ult ptr %a, %b.end
  %b.first = icmp ult ptr %b, %a.end
  %overlap = and i1 %a.first, %b.first
  %short = icmp ult i64 %n, 4
  %skip = or i1 %short, %overlap
  br i1 %skip, label %scalar, label %before
before:
  %odd = urem i64 %n, 4
  %n.vec = sub i64 %n, %odd
  br label %vector
vector:
  %index = phi i64 [ 0, %before ], [ %index.next, %vector ]
  %v.from = getelementptr inbounds i32, ptr %b, i64 %index
  %v = load <4 x i32>, ptr %v.from, align 4, !alias.scope !0
  %w = add <4 x i32> %v, splat (i32 1)
  %v.to = getelementptr inbounds i32, ptr %a, i64 %index
  store <4 x i32> %w, ptr %v.to, align 4, !noalias !0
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
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %to, align 4
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
