; expect: incorrect
; The callee is not mustprogress and may never return, which is well defined even in a mustprogress caller.
declare void @spin() nounwind memory(none)

define i32 @src() mustprogress {
  call void @spin()
  ret i32 1
}

define i32 @tgt() mustprogress {
  ret i32 1
}
