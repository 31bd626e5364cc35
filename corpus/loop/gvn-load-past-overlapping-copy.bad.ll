; expect: incorrect
; The store of the loaded word may overlap the word in part, so a later load can differ from the first.
define void @src(ptr %from, ptr %to, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %to, %entry ], [ %at1, %loop ]
  %v = load i32, ptr %from, align 1
  store i32 %v, ptr %at, align 1
  %at1 = getelementptr i8, ptr %at, i64 4
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %from, ptr %to, i32 noundef %n) {
entry:
  %v = load i32, ptr %from, align 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %to, %entry ], [ %at1, %loop ]
  store i32 %v, ptr %at, align 1
  %at1 = getelementptr i8, ptr %at, i64 4
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
