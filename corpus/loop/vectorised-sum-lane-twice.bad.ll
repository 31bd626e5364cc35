; expect: incorrect
; One element is added twice, and another is left out.
define i32 @src(i32 noundef %last, ptr noundef %a) mustprogress {
entry:
  %wide = zext i32 %last to i64
  %n = add nuw nsw i64 %wide, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %t = phi i32 [ 5, %entry ], [ %t.next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from, align 4
  %t.next = add nsw i32 %t, %x
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %t.next
}

define i32 @tgt(i32 noundef %last, ptr noundef %a) mustprogress {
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
  %lanes = phi <4 x i32> [ <i32 5, i32 0, i32 0, i32 0>, %before ], [ %lanes.next, %vector ]
  %v.from = getelementptr inbounds i32, ptr %a, i64 %index
  %v = load <4 x i32>, ptr %v.from, align 4
  %u = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 2>
  %lanes.next = add <4 x i32> %lanes, %u
  %index.next = add nuw i64 %index, 4
  %ends = icmp eq i64 %index.next, %n.vec
  br i1 %ends, label %middle, label %vector
middle:
  %reduced = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %lanes.next)
  %all = icmp eq i64 %n, %n.vec
  br i1 %all, label %exit, label %scalar
scalar:
  %resume = phi i64 [ %n.vec, %middle ], [ 0, %entry ]
  %t.resume = phi i32 [ %reduced, %middle ], [ 5, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %resume, %scalar ], [ %i.next, %loop ]
  %t = phi i32 [ %t.resume, %scalar ], [ %t.next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from, align 4
  %t.next = add nsw i32 %t, %x
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i32 [ %reduced, %middle ], [ %t.next, %loop ]
  ret i32 %r
}
