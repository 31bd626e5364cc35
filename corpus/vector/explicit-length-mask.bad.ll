; expect: incorrect
; All the lanes of a masked store share the first element's pointer, which must be good even if that lane is off.
define void @src_aligned(ptr noundef %a, ptr noundef noalias %c) vscale_range(2,2) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i8, ptr %c, i64 %i
  %flag = load i8, ptr %at, !noundef !{}
  %on = icmp ne i8 %flag, 0
  br i1 %on, label %store, label %latch
store:
  %to = getelementptr i8, ptr %a, i64 %i
  store i8 0, ptr %to, align 2
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_aligned(ptr noundef %a, ptr noundef noalias %c) vscale_range(2,2) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ 2, %entry ], [ %still, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 1, i1 true)
  %at = getelementptr i8, ptr %c, i64 %i
  %flags = call <vscale x 1 x i8> @llvm.vp.load.nxv1i8.p0(ptr align 1 %at, <vscale x 1 x i1> splat (i1 true), i32 %length)
  %on = icmp ne <vscale x 1 x i8> %flags, zeroinitializer
  %to = getelementptr i8, ptr %a, i64 %i
  call void @llvm.vp.store.nxv1i8.p0(<vscale x 1 x i8> zeroinitializer, ptr align 2 %to, <vscale x 1 x i1> %on, i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, %taken
  %still = sub i64 %left, %taken
  %done = icmp eq i64 %still, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_in_bounds(ptr noundef %a, ptr noundef noalias %c) vscale_range(2,2) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i8, ptr %c, i64 %i
  %flag = load i8, ptr %at, !noundef !{}
  %on = icmp ne i8 %flag, 0
  br i1 %on, label %store, label %latch
store:
  %before = sub nuw i64 %i, 1
  %to = getelementptr i8, ptr %a, i64 %before
  store i8 0, ptr %to, align 1
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_in_bounds(ptr noundef %a, ptr noundef noalias %c) vscale_range(2,2) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ 2, %entry ], [ %still, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 1, i1 true)
  %at = getelementptr i8, ptr %c, i64 %i
  %flags = call <vscale x 1 x i8> @llvm.vp.load.nxv1i8.p0(ptr align 1 %at, <vscale x 1 x i1> splat (i1 true), i32 %length)
  %on = icmp ne <vscale x 1 x i8> %flags, zeroinitializer
  %before = sub nuw i64 %i, 1
  %to = getelementptr i8, ptr %a, i64 %before
  call void @llvm.vp.store.nxv1i8.p0(<vscale x 1 x i8> zeroinitializer, ptr align 1 %to, <vscale x 1 x i1> %on, i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, %taken
  %still = sub i64 %left, %taken
  %done = icmp eq i64 %still, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
