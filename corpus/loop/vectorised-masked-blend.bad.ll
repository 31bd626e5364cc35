; expect: incorrect
; The other lanes are written back, which the source does not do.
define void @src(i32 noundef %last, ptr noalias noundef %a, ptr noalias noundef %b) mustprogress {
entry:
  %wide = zext i32 %last to i64
  %n = add nuw nsw i64 %wide, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %then, label %latch
then:
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %to, align 4
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt(i32 noundef %last, ptr noalias noundef %a, ptr noalias noundef %b) mustprogress {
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
  %v.from = getelementptr inbounds i32, ptr %b, i64 %index
  %v = load <4 x i32>, ptr %v.from, align 4
  %m = icmp sgt <4 x i32> %v, zeroinitializer
  %v.to = getelementptr i32, ptr %a, i64 %index
  %old = load <4 x i32>, ptr %v.to, align 4
  %new = select <4 x i1> %m, <4 x i32> %v, <4 x i32> %old
  store <4 x i32> %new, ptr %v.to, align 4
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
  %i = phi i64 [ %resume, %scalar ], [ %i.next, %latch ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from, align 4
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %then, label %latch
then:
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %to, align 4
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
