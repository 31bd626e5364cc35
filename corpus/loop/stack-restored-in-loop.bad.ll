; expect: incorrect unknown bounded
; The source's objects are all alive and so apart, and the target's may share an address.
define i1 @src() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %last = phi i64 [ 0, %entry ], [ %now, %loop ]
  %a = alloca i8
  %now = ptrtoaddr ptr %a to i64
  %i.next = add i32 %i, 1
  %c = icmp eq i32 %i.next, 100
  br i1 %c, label %exit, label %loop
exit:
  %same = icmp eq i64 %last, %now
  ret i1 %same
}

define i1 @tgt() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %last = phi i64 [ 0, %entry ], [ %now, %loop ]
  %sp = call ptr @llvm.stacksave()
  %a = alloca i8
  %now = ptrtoaddr ptr %a to i64
  call void @llvm.stackrestore(ptr %sp)
  %i.next = add i32 %i, 1
  %c = icmp eq i32 %i.next, 100
  br i1 %c, label %exit, label %loop
exit:
  %same = icmp eq i64 %last, %now
  ret i1 %same
}
