; expect: incorrect unknown bounded
; args: --timeout 1s
; Each of these is right if the loop takes one element at a time, and wrong for some longer vector.
define i32 @src_reads_behind(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 -1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %from = getelementptr i32, ptr %b, i64 %i
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %value, ptr %to
  %more = add i32 %sum, %value
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

define i32 @tgt_reads_behind(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 -1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ %n, %entry ], [ %still, %loop ]
  %sums = phi <vscale x 4 x i32> [ zeroinitializer, %entry ], [ %merged, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 4, i1 true)
  %from = getelementptr i32, ptr %b, i64 %i
  %values = call <vscale x 4 x i32> @llvm.vp.load.nxv4i32.p0(ptr align 4 %from, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %to = getelementptr i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %values, ptr align 4 %to, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %more = add <vscale x 4 x i32> %sums, %values
  %merged = call <vscale x 4 x i32> @llvm.vp.merge.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %more, <vscale x 4 x i32> %sums, i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, %taken
  %still = sub i64 %left, %taken
  %done = icmp eq i64 %still, 0
  br i1 %done, label %exit, label %loop
exit:
  %sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %merged)
  ret i32 %sum
}

define i32 @src_reads_far_behind(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 -3000
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %from = getelementptr i32, ptr %b, i64 %i
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %value, ptr %to
  %more = add i32 %sum, %value
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

define i32 @tgt_reads_far_behind(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 -3000
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ %n, %entry ], [ %still, %loop ]
  %sums = phi <vscale x 4 x i32> [ zeroinitializer, %entry ], [ %merged, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 4, i1 true)
  %from = getelementptr i32, ptr %b, i64 %i
  %values = call <vscale x 4 x i32> @llvm.vp.load.nxv4i32.p0(ptr align 4 %from, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %to = getelementptr i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %values, ptr align 4 %to, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %more = add <vscale x 4 x i32> %sums, %values
  %merged = call <vscale x 4 x i32> @llvm.vp.merge.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %more, <vscale x 4 x i32> %sums, i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, %taken
  %still = sub i64 %left, %taken
  %done = icmp eq i64 %still, 0
  br i1 %done, label %exit, label %loop
exit:
  %sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %merged)
  ret i32 %sum
}

define i32 @src_strides(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %from = getelementptr i64, ptr %b, i64 %i
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %value, ptr %to
  %more = add i32 %sum, %value
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

define i32 @tgt_strides(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ %n, %entry ], [ %still, %loop ]
  %sums = phi <vscale x 4 x i32> [ zeroinitializer, %entry ], [ %merged, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 4, i1 true)
  %from = getelementptr i64, ptr %b, i64 %i
  %values = call <vscale x 4 x i32> @llvm.vp.load.nxv4i32.p0(ptr align 4 %from, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %to = getelementptr i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %values, ptr align 4 %to, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %more = add <vscale x 4 x i32> %sums, %values
  %merged = call <vscale x 4 x i32> @llvm.vp.merge.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %more, <vscale x 4 x i32> %sums, i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, %taken
  %still = sub i64 %left, %taken
  %done = icmp eq i64 %still, 0
  br i1 %done, label %exit, label %loop
exit:
  %sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %merged)
  ret i32 %sum
}

define i32 @src_starts_every_lane(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 1, %entry ], [ %more, %loop ]
  %from = getelementptr i32, ptr %b, i64 %i
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %value, ptr %to
  %more = add i32 %sum, %value
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

define i32 @tgt_starts_every_lane(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ %n, %entry ], [ %still, %loop ]
  %sums = phi <vscale x 4 x i32> [ splat (i32 1), %entry ], [ %merged, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 4, i1 true)
  %from = getelementptr i32, ptr %b, i64 %i
  %values = call <vscale x 4 x i32> @llvm.vp.load.nxv4i32.p0(ptr align 4 %from, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %to = getelementptr i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %values, ptr align 4 %to, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %more = add <vscale x 4 x i32> %sums, %values
  %merged = call <vscale x 4 x i32> @llvm.vp.merge.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %more, <vscale x 4 x i32> %sums, i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, %taken
  %still = sub i64 %left, %taken
  %done = icmp eq i64 %still, 0
  br i1 %done, label %exit, label %loop
exit:
  %sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %merged)
  ret i32 %sum
}

define i32 @src_overflows(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %from = getelementptr i32, ptr %b, i64 %i
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %value, ptr %to
  %more = add nsw i32 %sum, %value
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

define i32 @tgt_overflows(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ %n, %entry ], [ %still, %loop ]
  %sums = phi <vscale x 4 x i32> [ zeroinitializer, %entry ], [ %merged, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 4, i1 true)
  %from = getelementptr i32, ptr %b, i64 %i
  %values = call <vscale x 4 x i32> @llvm.vp.load.nxv4i32.p0(ptr align 4 %from, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %to = getelementptr i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %values, ptr align 4 %to, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %more = add nsw <vscale x 4 x i32> %sums, %values
  %merged = call <vscale x 4 x i32> @llvm.vp.merge.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %more, <vscale x 4 x i32> %sums, i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, %taken
  %still = sub i64 %left, %taken
  %done = icmp eq i64 %still, 0
  br i1 %done, label %exit, label %loop
exit:
  %sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %merged)
  ret i32 %sum
}

define i32 @src_other_reduction(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %from = getelementptr i32, ptr %b, i64 %i
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %value, ptr %to
  %more = add i32 %sum, %value
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

define i32 @tgt_other_reduction(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ %n, %entry ], [ %still, %loop ]
  %sums = phi <vscale x 4 x i32> [ zeroinitializer, %entry ], [ %merged, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 4, i1 true)
  %from = getelementptr i32, ptr %b, i64 %i
  %values = call <vscale x 4 x i32> @llvm.vp.load.nxv4i32.p0(ptr align 4 %from, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %to = getelementptr i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %values, ptr align 4 %to, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %more = add <vscale x 4 x i32> %sums, %values
  %merged = call <vscale x 4 x i32> @llvm.vp.merge.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %more, <vscale x 4 x i32> %sums, i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, %taken
  %still = sub i64 %left, %taken
  %done = icmp eq i64 %still, 0
  br i1 %done, label %exit, label %loop
exit:
  %sum = call i32 @llvm.vector.reduce.xor.nxv4i32(<vscale x 4 x i32> %merged)
  ret i32 %sum
}

define i32 @src_counts_by_one(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %from = getelementptr i32, ptr %b, i64 %i
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %value, ptr %to
  %more = add i32 %sum, %value
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

define i32 @tgt_counts_by_one(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ %n, %entry ], [ %still, %loop ]
  %sums = phi <vscale x 4 x i32> [ zeroinitializer, %entry ], [ %merged, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 4, i1 true)
  %from = getelementptr i32, ptr %b, i64 %i
  %values = call <vscale x 4 x i32> @llvm.vp.load.nxv4i32.p0(ptr align 4 %from, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %to = getelementptr i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %values, ptr align 4 %to, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %more = add <vscale x 4 x i32> %sums, %values
  %merged = call <vscale x 4 x i32> @llvm.vp.merge.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %more, <vscale x 4 x i32> %sums, i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, 1
  %still = sub i64 %left, %taken
  %done = icmp eq i64 %still, 0
  br i1 %done, label %exit, label %loop
exit:
  %sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %merged)
  ret i32 %sum
}

define i32 @src_promises_all_lanes(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %from = getelementptr i32, ptr %b, i64 %i
  %value = load i32, ptr %from, !noundef !{}
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %value, ptr %to
  %more = add i32 %sum, %value
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

define i32 @tgt_promises_all_lanes(ptr noundef %a, i64 noundef range(i64 1, 100000) %n) vscale_range(2,1024) {
entry:
  %b = getelementptr i32, ptr %a, i64 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i64 [ %n, %entry ], [ %still, %loop ]
  %sums = phi <vscale x 4 x i32> [ zeroinitializer, %entry ], [ %merged, %loop ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 4, i1 true)
  %from = getelementptr i32, ptr %b, i64 %i
  %values = call noundef <vscale x 4 x i32> @llvm.vp.load.nxv4i32.p0(ptr align 4 %from, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %to = getelementptr i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %values, ptr align 4 %to, <vscale x 4 x i1> splat (i1 true), i32 %length)
  %more = add <vscale x 4 x i32> %sums, %values
  %merged = call <vscale x 4 x i32> @llvm.vp.merge.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %more, <vscale x 4 x i32> %sums, i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, %taken
  %still = sub i64 %left, %taken
  %done = icmp eq i64 %still, 0
  br i1 %done, label %exit, label %loop
exit:
  %sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %merged)
  ret i32 %sum
}
