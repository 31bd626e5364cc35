; expect: incorrect
; The lanes already hold three times the index, and the reduced value is tripled again, so a match at index 1 gives 9
; and not 3.
define i32 @src(ptr noundef %p, i8 noundef %groups, i16 noundef %key) {
entry:
  %g = zext i8 %groups to i32
  %g1 = add nuw nsw i32 %g, 1
  %n = shl nuw nsw i32 %g1, 2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %last = phi i32 [ -7, %entry ], [ %pick, %loop ]
  %at = getelementptr inbounds i16, ptr %p, i32 %i
  %v = load i16, ptr %at, align 2, !noundef !{}
  %hit = icmp eq i16 %v, %key
  %scaled = mul i32 %i, 3
  %pick = select i1 %hit, i32 %scaled, i32 %last
  %next = add nuw nsw i32 %i, 1
  %end = icmp eq i32 %next, %n
  br i1 %end, label %exit, label %loop
exit:
  ret i32 %pick
}

define i32 @tgt(ptr noundef %p, i8 noundef %groups, i16 noundef %key) {
entry:
  %g = zext i8 %groups to i32
  %g1 = add nuw nsw i32 %g, 1
  %n = shl nuw nsw i32 %g1, 2
  %k0 = insertelement <4 x i16> poison, i16 %key, i32 0
  %keys = shufflevector <4 x i16> %k0, <4 x i16> poison, <4 x i32> zeroinitializer
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %is = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %entry ], [ %is.next, %loop ]
  %last = phi <4 x i32> [ splat (i32 -1), %entry ], [ %pick, %loop ]
  %at = getelementptr inbounds i16, ptr %p, i32 %i
  %v = load <4 x i16>, ptr %at, align 2
  %hit = icmp eq <4 x i16> %v, %keys
  %scaled = mul <4 x i32> %is, splat (i32 3)
  %pick = select <4 x i1> %hit, <4 x i32> %scaled, <4 x i32> %last
  %is.next = add <4 x i32> %is, splat (i32 4)
  %next = add nuw nsw i32 %i, 4
  %end = icmp eq i32 %next, %n
  br i1 %end, label %exit, label %loop
exit:
  %max = call i32 @llvm.vector.reduce.smax.v4i32(<4 x i32> %pick)
  %none = icmp eq i32 %max, -1
  %thrice = mul i32 %max, 3
  %r = select i1 %none, i32 -7, i32 %thrice
  ret i32 %r
}
